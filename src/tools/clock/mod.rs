//! The simplest tool, and the one to read first. A model cannot know what day it is.

mod zone;

use std::sync::Arc;

use chrono::{DateTime, FixedOffset, Local, Utc};

use super::{Args, Context, Tool, ToolError};
use crate::{Cancel, Spec, Type};

/// Looks a city up. It returns the name of the place that it found, and its IANA time zone.
type FindCity = dyn Fn(&str, &Cancel) -> Result<Option<(String, String)>, ToolError> + Send + Sync;

/// `GetCurrentTime`: the date, weekday and time, here or in a named zone or city.
#[derive(Default)]
pub struct Clock {
    /// Finds the zone of a city that has none named after it.
    pub(super) find_city: Option<Arc<FindCity>>,
}

impl Tool for Clock {
    fn spec(&self) -> Spec {
        Spec::new("GetCurrentTime", "Gives today's date and time.").optional(
            "zone",
            Type::String,
            "a city or time zone; leave it out for local time",
        )
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let name = args.text("zone");
        let here = || {
            let name = iana_time_zone::get_timezone()
                .ok()
                .filter(|name| zone::is_local(name));
            describe(
                Local::now().fixed_offset(),
                name.as_deref().unwrap_or("local time"),
            )
        };
        if zone::means_here(name) {
            return Ok(here());
        }
        // What is no zone is often no place either, such as `weekday`, and then the local time saves a step.
        let (name, offset) = zone::find(name, self.find_city.as_deref(), context.cancel())
            .map_err(|error| error.and(&format!("Locally: {}", here())))?;
        Ok(describe(Utc::now().with_timezone(&offset), &name))
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        Some(args.text("zone"))
            .filter(|name| !zone::means_here(name))
            .unwrap_or_default()
            .to_lowercase()
    }
}

fn describe(now: DateTime<FixedOffset>, zone: &str) -> String {
    format!(
        "{} {zone}).",
        now.format("Today is %A, %Y-%m-%d. The time is %H:%M (UTC%:z,")
    )
}
