//! The materials that agents are drawn with.
//!
//! Each is the manager's own, as it holds this manager's picture, and follows the user's material.

use godot::classes::canvas_item_material::{BlendMode, LightMode};
use godot::classes::shader::Mode;
use godot::classes::{CanvasItemMaterial, Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::watch::Watch;

/// Built in, so that agents are drawn wherever the addon's folder is put.
const INCLUDE: &str = include_str!("../../../../../addons/flowfield/shaders/agent.gdshaderinc");
pub const SHADOW: &str = include_str!("shadow.gdshaderinc");
pub const BAR: &str = include_str!("bar.gdshaderinc");

/// What the include needs to be told.
#[derive(Clone, Copy, PartialEq)]
pub struct Uniforms {
    pub picture: Rid,
    pub art: Rid,
    pub layout: Vector4i,
    pub now: i32,
}

/// All of a user's material that decides the shader's code.
#[derive(PartialEq)]
enum Recipe {
    Modes(BlendMode, LightMode),
    Custom(Gd<Shader>),
}

impl Recipe {
    fn of(material: Option<&Gd<Material>>) -> Self {
        let material = material.cloned().map(Gd::try_cast::<ShaderMaterial>);
        let custom = match material {
            Some(Ok(material)) => material.get_shader().map(Self::Custom),
            Some(Err(other)) => (other.try_cast::<CanvasItemMaterial>().ok())
                .map(|material| Self::Modes(material.get_blend_mode(), material.get_light_mode())),
            None => None,
        };
        custom.unwrap_or(Self::Modes(BlendMode::MIX, LightMode::NORMAL))
    }
}

pub struct Paint {
    pub source: Option<Gd<Material>>,
    pub has_normal_map: bool,
    recipe: Recipe,
    watch: Watch,
    own: Gd<ShaderMaterial>,
    parameters: Vec<(StringName, Variant)>,
    names: [StringName; 4],
    sent: Option<Uniforms>,
}

impl Paint {
    pub fn for_agents(source: Option<Gd<Material>>, has_normal_map: bool) -> Self {
        let recipe = Recipe::of(source.as_ref());
        let (mut watch, mut parameters) = (Watch::default(), Vec::new());
        let shader = match &recipe {
            Recipe::Modes(blend, light) => standard(*blend, *light, has_normal_map),
            Recipe::Custom(shader) => {
                watch.add(shader);
                parameters = parameters_of(shader);
                placing_agents(shader)
                    .unwrap_or_else(|| standard(BlendMode::MIX, LightMode::NORMAL, false))
            }
        };
        Self {
            source,
            has_normal_map,
            recipe,
            watch,
            parameters,
            ..Self::with(&shader)
        }
    }

    /// `code` is [`SHADOW`] or [`BAR`].
    pub fn for_badges(code: &str) -> Self {
        Self::with(&compile(&format!(
            "shader_type canvas_item;\n#define HORDE_CUSTOM_VERTEX\n{INCLUDE}\n{code}"
        )))
    }

    fn with(shader: &Gd<Shader>) -> Self {
        let mut own = ShaderMaterial::new_gd();
        own.set_shader(shader);
        Self {
            source: None,
            has_normal_map: false,
            recipe: Recipe::of(None),
            watch: Watch::default(),
            own,
            parameters: Vec::new(),
            names: ["horde_picture", "horde_art", "horde_layout", "horde_now"]
                .map(StringName::from),
            sent: None,
        }
    }

    pub fn rid(&self) -> Rid {
        self.own.get_rid()
    }

    pub fn is_current(&self) -> bool {
        !self.watch.has_changed() && Recipe::of(self.source.as_ref()) == self.recipe
    }

    /// Also copies the user's parameters, whose setter emits no signal.
    pub fn update(&mut self, uniforms: Uniforms) {
        if let Some(Ok(source)) = self.source.clone().map(Gd::try_cast::<ShaderMaterial>) {
            for (name, known) in &mut self.parameters {
                let value = source.get_shader_parameter(&*name);
                // An array may have been edited in place, in the very copy that is known.
                if value != *known || value.get_type().ord() >= VariantType::ARRAY.ord() {
                    self.own.set_shader_parameter(&*name, &value);
                    *known = value;
                }
            }
        }
        let sent = self.sent.replace(uniforms);
        if sent == Some(uniforms) {
            return;
        }
        let (mut server, rid) = (RenderingServer::singleton(), self.rid());
        let [picture, art, layout, now] = &self.names;
        if sent.is_none_or(|sent| (sent.picture, sent.art) != (uniforms.picture, uniforms.art)) {
            server.material_set_param(rid, picture, &uniforms.picture.to_variant());
            server.material_set_param(rid, art, &uniforms.art.to_variant());
        }
        server.material_set_param(rid, layout, &uniforms.layout.to_variant());
        server.material_set_param(rid, now, &uniforms.now.to_variant());
    }
}

fn parameters_of(shader: &Gd<Shader>) -> Vec<(StringName, Variant)> {
    let uniforms = shader.clone().get_shader_uniform_list();
    let names = uniforms.iter_shared().filter_map(|uniform| {
        let name = uniform
            .try_to::<VarDictionary>()
            .ok()?
            .get("name")?
            .to_string();
        Some((StringName::from(&name), Variant::nil()))
    });
    names.collect()
}

fn compile(code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    shader
}

fn standard(blend: BlendMode, light: LightMode, has_normal_map: bool) -> Gd<Shader> {
    let blend = match blend {
        BlendMode::ADD => "blend_add",
        BlendMode::SUB => "blend_sub",
        BlendMode::MUL => "blend_mul",
        BlendMode::PREMULT_ALPHA => "blend_premul_alpha",
        _ => "blend_mix",
    };
    let light = match light {
        LightMode::UNSHADED => ", unshaded",
        LightMode::LIGHT_ONLY => ", light_only",
        _ => "",
    };
    // Naming NORMAL at all makes lights treat a flat sprite as facing the camera.
    let normal = if has_normal_map {
        "NORMAL.xy = horde_axes.xy * NORMAL.x + horde_axes.zw * NORMAL.y;"
    } else {
        ""
    };
    compile(&format!(
        "shader_type canvas_item;\nrender_mode {blend}{light};\n{INCLUDE}\n\
         void fragment() {{ COLOR = horde_flashed(COLOR); {normal} }}"
    ))
}

/// The shader itself if it has the include, or else a copy to which that is added.
fn placing_agents(shader: &Gd<Shader>) -> Option<Gd<Shader>> {
    let code = shader.get_code().to_string();
    let has = |text: &str| {
        let mut lines = code
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        lines.any(|line| line.split_whitespace().collect::<String>().contains(text))
    };
    if shader.get_mode() == Mode::CANVAS_ITEM {
        if has("agent.gdshaderinc") {
            return Some(shader.clone());
        }
        // Before the user's uniforms, as no local name in the include may repeat an earlier global one.
        let mut ends = code.match_indices(';').map(|(at, _)| code.split_at(at + 1));
        let header =
            ends.find(|(head, _)| head[..head.len() - 1].trim_end().ends_with("canvas_item"));
        if let Some((head, rest)) = header.filter(|_| !has("voidvertex(")) {
            return Some(compile(&format!("{head}\n{INCLUDE}\n{rest}")));
        }
    }
    godot_error!(
        "HordeAgentType: `material` must have a canvas_item shader that has no vertex() or includes \
         shaders/agent.gdshaderinc, but has another. Its agents are drawn without it."
    );
    None
}
