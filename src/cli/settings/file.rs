//! The user's own settings file. It can start programs, so nothing in the current folder says where it is.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::args::{self, Provider};
use super::env;
use crate::{Guard, Mode, Profile, text};

/// Names another file, or none. It is read from the real environment alone.
pub const VARIABLE: &str = "THINKLOOP_CONFIG";

/// Each key means what the flag of its name means.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    /// Where it is, or would be.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    pub provider: Option<Provider>,
    pub model: Option<String>,
    #[serde(alias = "base-url")]
    pub base_url: Option<String>,
    pub context: Option<u32>,
    #[serde(alias = "max-steps")]
    pub max_steps: Option<usize>,
    pub profile: Option<String>,
    pub mode: Option<Mode>,
    pub think: Option<bool>,
    pub temperature: Option<f64>,
    pub system: Option<PathBuf>,
    pub without: Vec<Guard>,
    pub docs: Vec<PathBuf>,
    pub mcp: Vec<String>,
    pub tools: Vec<String>,
    #[serde(alias = "allow-tool")]
    pub allow_tool: Vec<String>,
}

impl File {
    pub fn load() -> Result<Self, String> {
        let path = match env::own(VARIABLE) {
            Some(off) if off.eq_ignore_ascii_case("off") => return Ok(Self::default()),
            Some(path) if Path::new(&path).is_absolute() => PathBuf::from(path),
            Some(path) => return Err(format!("{VARIABLE} is `{path}`. Give a file's whole path, or off.")),
            None => match usual_folder().map(|folder| folder.join("thinkloop").join("config.toml")) {
                Some(path) if path.exists() => path,
                path => return Ok(Self { path, ..Self::default() }),
            },
        };
        let file = Self::parse(&text::read(&path, 1 << 20)?, &path);
        file.map_err(|problem| format!("{}: {problem}.", path.display()))
    }

    fn parse(text: &str, path: &Path) -> Result<Self, String> {
        let mut file: Self = toml::from_str(text).map_err(|error| explain(&error, text))?;
        if let Some(tokens) = file.context {
            args::window(&tokens.to_string()).map_err(|remedy| format!("context is {tokens}: {remedy}"))?;
        }
        if let Some(steps) = file.max_steps {
            args::steps(&steps.to_string()).map_err(|remedy| format!("max_steps is {steps}: {remedy}"))?;
        }
        if let Some(value) = file.temperature {
            args::temperature(&value.to_string()).map_err(|remedy| format!("temperature is {value}: {remedy}"))?;
        }
        for text in [&mut file.model, &mut file.base_url, &mut file.profile] {
            *text = text.take().map(|text| text.trim().to_string()).filter(|text| !text.is_empty());
        }
        file.docs = file.docs.iter().map(|folder| whole_path(folder, path)).collect::<Result<_, _>>()?;
        file.system = file.system.map(|system| whole_path(&system, path)).transpose()?;
        if let Some(name) = file.profile.as_mut().filter(|name| Profile::built_in(name).is_none()) {
            *name = whole_path(Path::new(name), path)?.display().to_string();
        }
        file.mcp.iter().try_for_each(|command| check_program(command))?;
        Ok(Self { path: Some(path.into()), ..file })
    }

    /// A model and an address are of no use with another provider than the one that they were written for.
    pub fn keep_only_for(&mut self, provider: Provider) {
        let meant = self.provider.or(self.base_url.is_some().then(Provider::default));
        if meant.is_some_and(|meant| meant != provider) {
            (self.model, self.base_url) = (None, None);
        }
    }
}

/// Where this platform keeps a user's settings. A relative path would lead into the current folder.
fn usual_folder() -> Option<PathBuf> {
    let in_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    let places = [
        env::own("XDG_CONFIG_HOME").map(PathBuf::from),
        env::own("APPDATA").filter(|_| cfg!(windows)).map(PathBuf::from),
        std::env::home_dir().map(|home| home.join(in_home)),
    ];
    places.into_iter().flatten().find(|place| place.is_absolute())
}

/// A path in the file is the same one wherever the command runs.
fn whole_path(folder: &Path, file: &Path) -> Result<PathBuf, String> {
    let written = folder.to_string_lossy();
    // Between double quotes, the `\n` of C:\notes is a line break.
    if written.trim().is_empty() || written.contains(char::is_control) {
        return Err(format!("{written:?} is no path. Put a Windows path in single quotes"));
    }
    Ok(match (folder.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => file.with_file_name("").join(folder),
    })
}

/// On some systems, `./server` would be whatever program of that name the current folder holds.
fn check_program(command: &str) -> Result<(), String> {
    let words = shlex::split(&command.replace('\\', "/")).unwrap_or_default();
    // Variables may stand before it, as in a shell.
    let Some(program) = words.iter().find(|word| !word.contains('=')) else { return Ok(()) };
    if program.contains('/') && !program.starts_with("~/") && !Path::new(program).has_root() {
        return Err(format!("`{program}` in mcp would be another program in each folder. Give its whole path"));
    }
    Ok(())
}

/// The line itself is not shown, since it may hold a key.
fn explain(error: &toml::de::Error, text: &str) -> String {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let line = before.matches('\n').count() + 1;
    let form = r#"Write a setting like model = "NAME", context = 8192 or docs = ['FOLDER']"#;
    format!("line {line}: {}. {form}", text::one_line(error.message()))
}
