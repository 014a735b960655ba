//! Skills in the Agent Skills format: each is a folder with a `SKILL.md` in it.

use std::fs;
use std::path::Path;

use crate::support::Result;
use yaml_rust2::YamlLoader;

const FORMAT: &str = "A skill starts with a `---` line, `name:`, `description:` and another `---`.";

pub struct Skill {
    name: String,
    description: String,
    instructions: String,
}

/// Every skill in the folder, in the order of their names.
pub fn read_all(folder: &Path) -> Result<Vec<Skill>> {
    let entries = fs::read_dir(folder)
        .map_err(|error| format!("Cannot read the skills in {}: {error}", folder.display()))?;
    let mut skills = Vec::new();
    for entry in entries {
        let file = entry?.path().join("SKILL.md");
        if file.is_file() {
            let skill = read(&file).map_err(|error| format!("{}: {error:?}", file.display()))?;
            skills.push(skill);
        }
    }
    if skills.is_empty() {
        return Err(format!("{} has no NAME/SKILL.md.", folder.display()).into());
    }
    skills.sort_by_key(|skill| skill.name.clone());
    Ok(skills)
}

/// The file starts with YAML between two `---` lines. The rest is the instructions.
fn read(file: &Path) -> Result<Skill> {
    let text = fs::read_to_string(file)?.replace("\r\n", "\n");
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let text = text.strip_prefix("---").ok_or(FORMAT)?;
    let (header, instructions) = text.split_once("\n---").ok_or(FORMAT)?;
    let header = YamlLoader::load_from_str(header)?.pop().ok_or(FORMAT)?;
    Ok(Skill {
        name: header["name"].as_str().ok_or(FORMAT)?.into(),
        description: header["description"].as_str().ok_or(FORMAT)?.into(),
        instructions: instructions.trim().into(),
    })
}

/// What the prompt says of the skills: one line for each.
pub fn list(skills: &[Skill]) -> String {
    let mut list = String::new();
    for skill in skills {
        let description = skill.description.trim().replace('\n', " ");
        list += &format!("- {}: {description}\n", skill.name);
    }
    list
}

/// The model chose this name. We look for it in our list, so it never becomes a path.
pub fn load(skills: &[Skill], name: &str) -> Result<String> {
    match skills.iter().find(|skill| skill.name == name) {
        Some(skill) => Ok(skill.instructions.clone()),
        None => Err(format!("there is no such skill. These exist:\n{}", list(skills)).into()),
    }
}
