//! The class reference in `docs/reference/`, made from the editor's help.
//!
//! `--doctool` lists every member but leaves the help out. So the dev library writes its help into
//! the output folder first, from where Godot merges it in.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use regex_lite::{Captures, Regex};
use roxmltree::{Document, Node};

use crate::addon::files_in;
use crate::project::Project;

const FOLDER: &str = "docs/reference";
const NOTE: &str =
    "<!-- Written by `cargo xtask reference` from the /// comments in rust/godot. -->\n";
const SECTIONS: [(&str, &str); 4] = [
    ("member", "Properties"),
    ("method", "Methods"),
    ("signal", "Signals"),
    ("constant", "Constants"),
];

pub fn write(project: &Project) -> Result<()> {
    let (sh, reference) = (project.sh, Reference::of(project)?);
    sh.remove_path(FOLDER)?;
    for (file, page) in &reference.pages {
        sh.write_file(format!("{FOLDER}/{file}"), page)?;
    }
    reference.ensure_complete()
}

pub fn check(project: &Project) -> Result<()> {
    let (sh, reference) = (project.sh, Reference::of(project)?);
    reference.ensure_complete()?;
    let mut stored = BTreeMap::new();
    for file in files_in(&sh.create_dir(FOLDER)?)? {
        let file = file.to_string_lossy().into_owned();
        stored.insert(file.clone(), sh.read_file(format!("{FOLDER}/{file}"))?);
    }
    ensure!(
        stored == reference.pages,
        "{FOLDER} is out of date: run `cargo xtask reference`"
    );
    Ok(())
}

#[derive(Default)]
struct Reference {
    pages: BTreeMap<String, String>,
    without_help: Vec<String>,
}

impl Reference {
    fn of(project: &Project) -> Result<Self> {
        let sh = project.sh;
        let scratch = sh.create_temp_dir()?;
        let classes = sh.create_dir(scratch.path().join("doc_classes"))?;
        let _help = sh.push_env("FLOWFIELD_HELP_FOLDER", &classes);
        let output = scratch.path().to_string_lossy();
        project.headless(["--quiet", "--doctool", &output, "--gdextension-docs"])?;

        let mut reference = Self::default();
        let mut index = format!("{NOTE}# Class reference\n\n| Class | |\n| --- | --- |\n");
        for file in sh.read_dir(classes)? {
            index += &reference.add_class(&sh.read_file(file)?)?;
        }
        ensure!(
            !reference.pages.is_empty(),
            "Godot found no classes in the addon"
        );
        reference.pages.insert("README.md".into(), index);
        Ok(reference)
    }

    fn ensure_complete(&self) -> Result<()> {
        let missing = self.without_help.join("\n");
        ensure!(missing.is_empty(), "these have no /// help:\n{missing}");
        Ok(())
    }

    /// Returns the class's row in the index.
    fn add_class(&mut self, xml: &str) -> Result<String> {
        let document = Document::parse(xml)?;
        let class = document.root_element();
        let name = attribute(class, "name");
        let brief = self.required(text(child(class, "brief_description")), name);
        let mut page = format!(
            "{NOTE}# {name}\n\nInherits `{}`.\n",
            attribute(class, "inherits")
        );
        for paragraph in [&brief, &text(child(class, "description"))] {
            if !paragraph.is_empty() {
                page += &format!("\n{paragraph}\n");
            }
        }
        for (tag, heading) in SECTIONS {
            let mut items: Vec<_> = class
                .descendants()
                .filter(|it| it.has_tag_name(tag))
                .collect();
            // The engine lists constants in the order in which the linker happened to leave them.
            items.sort_by_key(|&item| attribute(item, "name"));
            for (index, item) in items.into_iter().enumerate() {
                if index == 0 {
                    page += &format!("\n## {heading}\n");
                }
                let member = attribute(item, "name");
                let help = text(child(item, "description").or(Some(item)));
                let help = self.required(help, &format!("{name}.{member}"));
                page += &format!("\n### {member}\n\n`{}`\n\n{help}\n", signature(item));
            }
        }
        self.pages.insert(format!("{name}.md"), page);
        Ok(format!("| [{name}]({name}.md) | {brief} |\n"))
    }

    fn required(&mut self, help: String, subject: &str) -> String {
        if help.is_empty() {
            self.without_help.push(subject.to_owned());
        }
        help
    }
}

fn child<'a>(node: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    node.children().find(|it| it.has_tag_name(tag))
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}

fn text(node: Option<Node>) -> String {
    let raw = node.and_then(|it| it.text()).unwrap_or_default();
    // Every line is indented as deeply as the first.
    let indent = &raw[..raw.len() - raw.trim_start_matches(['\n', '\t']).len()];
    markdown(&if indent.is_empty() {
        raw.trim().to_owned()
    } else {
        raw.trim().replace(indent, "\n")
    })
}

/// A declaration as GDScript would have it.
fn signature(item: Node) -> String {
    let name = attribute(item, "name");
    let parameters = item.children().filter(|it| it.has_tag_name("param"));
    let parameters = parameters.map(variable).collect::<Vec<_>>().join(", ");
    match (item.tag_name().name(), child(item, "return")) {
        ("member", _) => format!("var {}", variable(item)),
        ("constant", _) => format!("const {name} = {}", attribute(item, "value")),
        (_, Some(result)) => format!("func {name}({parameters}) -> {}", type_name(result)),
        (_, None) => format!("signal {name}({parameters})"),
    }
}

fn variable(item: Node) -> String {
    let default = item.attribute("default").map(|value| format!(" = {value}"));
    format!(
        "{}: {}{}",
        attribute(item, "name"),
        type_name(item),
        default.unwrap_or_default()
    )
}

fn type_name(item: Node) -> String {
    let name = item.attribute("enum").unwrap_or(attribute(item, "type"));
    name.strip_suffix("[]")
        .map_or(name.to_owned(), |element| format!("Array[{element}]"))
}

/// Converts the BBCode of Godot's help. Code is matched first, so that its brackets stay.
fn markdown(bbcode: &str) -> String {
    let pattern = concat!(
        r"(?s)\[codeblock(?: lang=(?<language>\w+))?\](?<block>.*?)\[/codeblock\]",
        r"|\[code\](?<code>.*?)\[/code\]",
        r"|\[url=(?<url>[^\]]+)\](?<label>.*?)\[/url\]",
        r"|\[(?:(?:method|member|signal|constant|param|enum) (?<member>[\w.@]+)|(?<class>[A-Z]\w+))\]",
        r"|\[/?(?<style>br|b|i)\](?<bullet>•)?",
    );
    let convert = |found: &Captures| {
        let part = |name| found.name(name).map(|it| it.as_str());
        if let Some(block) = part("block") {
            format!(
                "```{}\n{}\n```",
                part("language").unwrap_or("gdscript"),
                block.trim_matches('\n')
            )
        } else if let Some(code) = part("code").or(part("member")).or(part("class")) {
            format!("`{code}`")
        } else if let Some(url) = part("url") {
            format!("[{}]({url})", &found["label"])
        } else {
            let style = match &found["style"] {
                "br" => "\n",
                "b" => "**",
                _ => "*",
            };
            format!("{style}{}", part("bullet").map_or("", |_| "-"))
        }
    };
    Regex::new(pattern)
        .expect("the pattern is valid")
        .replace_all(bbcode, convert)
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_without_help_are_named() {
        let xml = r#"<class name="Horde" inherits="Node">
            <brief_description>A [b]crowd[/b].</brief_description>
            <methods><method name="grow"><return type="int"/><param name="by" type="int" default="1"/>
                <description>See [member size] and [code]ids[i][/code].</description></method></methods>
            <members><member name="size" type="Node[]">
            </member></members></class>"#;
        let mut reference = Reference::default();
        assert_eq!(
            reference.add_class(xml).unwrap(),
            "| [Horde](Horde.md) | A **crowd**. |\n"
        );
        assert_eq!(reference.without_help, ["Horde.size"]);
        let page = &reference.pages["Horde.md"];
        assert!(page.contains("`var size: Array[Node]`"));
        assert!(page.contains("`func grow(by: int = 1) -> int`\n\nSee `size` and `ids[i]`."));
    }
}
