//! From whatever a model calls a place to its offset from UTC.

use chrono::{FixedOffset, Local, Offset, Utc};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::FindCity;
use crate::Cancel;
use crate::text::letters;
use crate::tool::ToolError;
use crate::tools::region::{Area, PlaceName};

/// Common names that the tz database lacks, or has with no summer time.
const ALIASES: &[(&[&str], Tz)] = &[
    (
        &["beijing", "china", "北京", "上海", "中国"],
        Tz::Asia__Shanghai,
    ),
    (&["jst", "东京", "日本"], Tz::Asia__Tokyo),
    (&["bst", "uk", "伦敦"], Tz::Europe__London),
    (&["cest", "巴黎"], Tz::Europe__Paris),
    (
        &["et", "est", "edt", "eastern", "newyorkcity", "纽约"],
        Tz::America__New_York,
    ),
    (
        &["pt", "pst", "pdt", "pacific", "sanfrancisco", "洛杉矶"],
        Tz::America__Los_Angeles,
    ),
    (&["india", "delhi", "newdelhi", "mumbai"], Tz::Asia__Kolkata),
];

pub fn means_here(name: &str) -> bool {
    [
        "",
        "local",
        "localtime",
        "here",
        "now",
        "today",
        "current",
        "none",
        "na",
        "currentdate",
        "currenttime",
        "date",
        "time",
        "null",
        "本地",
        "当地",
        "现在",
        "今天",
    ]
    .contains(&&*letters(name))
}

/// Whether the system's zone is the one in use. `TZ` overrides it.
pub fn is_local(name: &str) -> bool {
    name.parse()
        .is_ok_and(|zone| offset(zone) == *Local::now().offset())
}

/// The name of what was matched, and its offset at this moment.
pub fn find(
    name: &str,
    find_city: Option<&FindCity>,
    cancel: &Cancel,
) -> Result<(String, FixedOffset), ToolError> {
    if let Some(offset) = written_offset(name) {
        return Ok(("a fixed offset".into(), offset));
    }
    let asked = PlaceName::new(name);
    let lies_there = |zone: &Tz| {
        // `Tokyo, JST` says one thing twice.
        let is_there = |region: &&str| {
            named(region) == Some(*zone) || Area::of_zone(zone.name()).lies_in_all(&[region])
        };
        asked.regions.iter().all(is_there)
    };
    // `Paris, France` is in Europe/Paris, and `Paris, Texas` has to be looked up.
    if let Some(zone) = named(asked.name).filter(lies_there) {
        return Ok((zone.name().to_string(), offset(zone)));
    }
    // IST is India, Ireland or Israel, and a geocoder would make it Istanbul.
    let is_abbreviation = name.len() <= 4 && name.ends_with('T');
    if !is_abbreviation
        && let Some(find_city) = find_city
        && let Some((place, zone)) = find_city(name, cancel)?
        && let Ok(zone) = zone.parse::<Tz>()
    {
        return Ok((format!("{place}, {}", zone.name()), offset(zone)));
    }
    let unknown = match asked.regions.join(", ").as_str() {
        "" => format!("No zone or city is called `{name}`"),
        regions => format!("No `{}` was found in `{regions}`", asked.name),
    };
    Err(
        format!("{unknown}. Give a zone such as Asia/Tokyo or UTC+8, or nothing for local time.")
            .into(),
    )
}

fn named(name: &str) -> Option<Tz> {
    if let Some(zone) = TZ_VARIANTS
        .iter()
        .find(|zone| zone.name().eq_ignore_ascii_case(name.trim()) && name.contains('/'))
    {
        return Some(*zone);
    }
    let mut regions: Vec<&str> = name.split('/').collect();
    let wanted = letters(regions.pop()?);
    let wanted = wanted
        .trim_end_matches("time")
        .trim_end_matches("时间")
        .trim_end_matches("standard")
        .trim_end_matches("daylight");
    let alias = ALIASES
        .iter()
        .find(|(names, _)| names.contains(&wanted))
        .map(|(_, zone)| *zone);
    // Letters alone cannot tell `Etc/GMT+8` from `Etc/GMT-8`.
    let mut zones = TZ_VARIANTS
        .into_iter()
        .filter(|zone| !zone.name().contains(|c: char| c.is_ascii_digit()));
    let zone = alias.or_else(|| {
        zones.find(|zone| {
            zone.name()
                .rsplit('/')
                .next()
                .is_some_and(|city| letters(city) == wanted)
        })
    })?;
    // `Asia/Beijing` is Asia/Shanghai, but `Europe/Central` is not Canada/Central.
    Area::of_zone(zone.name())
        .lies_in_all(&regions)
        .then_some(zone)
}

/// `UTC+8`, `GMT-03:30` or `+0530`.
fn written_offset(name: &str) -> Option<FixedOffset> {
    let name = name.to_uppercase().replace(' ', "").replace('−', "-");
    let (sign, time) = name
        .trim_start_matches("UTC")
        .trim_start_matches("GMT")
        .split_at_checked(1)?;
    let (hours, minutes) = time
        .split_once(':')
        .or(time.split_at_checked(2).filter(|_| time.len() == 4))
        .unwrap_or((time, "0"));
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    format!("{sign}{hours:02}:{minutes:02}")
        .parse()
        .ok()
        .filter(|_| hours <= 14)
}

fn offset(zone: Tz) -> FixedOffset {
    Utc::now().with_timezone(&zone).offset().fix()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zones_cities_and_offsets() {
        let found = |name| {
            find(name, None, &Cancel::default()).map(|(name, offset)| format!("{name} {offset}"))
        };
        assert_eq!(found("asia/tokyo").unwrap(), "Asia/Tokyo +09:00");
        assert_eq!(found("Tokyo, Japan").unwrap(), "Asia/Tokyo +09:00");
        assert_eq!(found("北京时间").unwrap(), "Asia/Shanghai +08:00");
        assert_eq!(found("Asia/Beijing").unwrap(), "Asia/Shanghai +08:00");
        assert_eq!(found("sao paulo").unwrap(), "America/Sao_Paulo -03:00");
        assert_eq!(found("UTC+8").unwrap(), "a fixed offset +08:00");
        assert_eq!(found("GMT-3:30").unwrap(), "a fixed offset -03:30");
        assert!(found("UTC").unwrap().ends_with("UTC +00:00"));
        assert!(found("UTC+99").is_err() && found("Narnia").is_err());
    }

    #[test]
    fn a_region_is_never_dropped() {
        let found = |name| find(name, None, &Cancel::default()).map(|(name, _)| name);
        for (name, zone) in [
            ("Paris, France", "Europe/Paris"),
            ("London, England, U.K.", "Europe/London"),
            ("Los Angeles, CA", "America/Los_Angeles"),
            ("Sydney (NSW)", "Australia/Sydney"),
            ("东京，日本", "Asia/Tokyo"),
            ("Tokyo, JST", "Asia/Tokyo"),
            ("China/Beijing", "Asia/Shanghai"),
            ("America/San_Francisco", "America/Los_Angeles"),
        ] {
            assert_eq!(found(name).unwrap(), zone);
        }
        for (name, region) in [
            ("Paris, Texas", "`Texas`"),
            ("London, ON", "`ON`"),
            ("Europe/Central", "`Europe/Central`"),
            ("Europe/Eastern", "`Europe/Eastern`"),
            ("America/Paris", "`America/Paris`"),
            ("巴黎，美国", "`美国`"),
        ] {
            assert!(
                found(name).unwrap_err().to_string().contains(region),
                "{name}"
            );
        }
    }
}
