//! English or Chinese.

use std::sync::OnceLock;

/// The runner tells the checks its language through this variable.
pub const VARIABLE: &str = "LEARN_LANG";

static CHINESE: OnceLock<bool> = OnceLock::new();

/// Overrides the locale. It must come before the first message.
pub fn choose(chinese: bool) {
    CHINESE.get_or_init(|| chinese);
}

pub fn is_chinese() -> bool {
    *CHINESE.get_or_init(|| {
        let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = [VARIABLE, "LC_ALL", "LC_MESSAGES", "LANG"]
            .into_iter()
            .find_map(set);
        locale
            .or_else(sys_locale::get_locale)
            .is_some_and(|locale| locale.starts_with("zh"))
    })
}

/// Formats the first text or the second, by the learner's language.
#[macro_export]
macro_rules! tr {
    ($english:literal, $chinese:literal $(,)?) => {
        if $crate::language::is_chinese() {
            format!($chinese)
        } else {
            format!($english)
        }
    };
}
