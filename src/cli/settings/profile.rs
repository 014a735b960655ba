//! Which profile a run has, and why.

use std::path::Path;

use super::Settings;
use crate::Profile;
use crate::model::Model;
use crate::run::UsedProfile;

/// A profile, with the words in which the trace and `doctor` say where it came from.
#[derive(Clone)]
pub struct Chosen {
    pub profile: Profile,
    pub reason: String,
    /// Whether the user chose it. A default is chosen again for each model.
    pub given: bool,
}

impl Chosen {
    /// The profile that a run file names or holds.
    pub fn from_run(used: &UsedProfile, reason: &str) -> Result<Self, String> {
        Ok(Self { profile: used.restore()?, reason: reason.into(), given: used.given })
    }

    pub fn for_header(&self) -> UsedProfile {
        UsedProfile::new(&self.profile, &self.reason, self.given)
    }
}

/// A built-in profile by its name, or else a file.
pub fn open(name: &str) -> Result<Profile, String> {
    if let Some(profile) = Profile::built_in(name) {
        return Ok(profile);
    }
    if !Path::new(name).exists() {
        return Err(format!("There is no profile `{name}`. Give standard, small, or the path of a TOML file."));
    }
    Profile::read(name).map_err(|error| error.to_string())
}

/// The profiles in `list`, which has commas between them. A file's own name may hold a comma too.
pub fn open_all(list: &str) -> Result<Vec<Profile>, String> {
    if Path::new(list).is_file() {
        return Ok(vec![open(list)?]);
    }
    list.split(',').map(|name| open(name.trim())).collect()
}

impl Settings {
    /// The user's choice, or else the default for `model`.
    pub fn profile_for(&self, model: &dyn Model) -> Chosen {
        if let Some(chosen) = self.profiles.first() {
            return chosen.clone();
        }
        let parameters = model.parameters();
        let reason = match parameters {
            Some(count) => format!("because Ollama reports {:.1}B parameters", (count / 100_000_000) as f64 / 10.0),
            None => "because the model's size is not known".into(),
        };
        Chosen { profile: Profile::for_size(parameters), reason, given: false }
    }
}
