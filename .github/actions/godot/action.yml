name: Godot
description: Downloads the official editor and sets GODOT4_BIN. On Linux it adds the release template.
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ runner.temp }}
      env:
        GH_TOKEN: ${{ github.token }}
        VERSION: 4.6.3
      run: |
        name=Godot_v$VERSION-stable
        case $RUNNER_OS in
          Linux) archive=${name}_linux.x86_64.zip program=${name}_linux.x86_64 ;;
          Windows) archive=${name}_win64.exe.zip program=${name}_win64_console.exe ;;
          macOS) archive=${name}_macos.universal.zip program=Godot.app/Contents/MacOS/Godot ;;
        esac
        download() { gh release download "$VERSION-stable" --repo godotengine/godot --pattern "$1"; }
        download "$archive"
        unzip -q "$archive"
        echo "GODOT4_BIN=$RUNNER_TEMP/$program" >> "$GITHUB_ENV"
        if [[ $RUNNER_OS == Linux ]]; then
          download "${name}_export_templates.tpz"
          unzip -qj "${name}_export_templates.tpz" templates/linux_release.x86_64
          install -m 755 linux_release.x86_64 godot-template-release
        fi
