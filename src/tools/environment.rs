//! Which environment variables look like secrets. Commands and MCP servers do not inherit those.

use std::ffi::OsString;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// These mark a secret anywhere in a name, as in `PGPASSWORD`.
const PARTS: [&str; 6] = [
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "SECRET",
    "CREDENTIAL",
    "APIKEY",
];
/// These mark a secret at the end of a word: `SSHPASS` is one, and `KEYBOARD_LAYOUT` is not.
const ENDINGS: [&str; 5] = ["KEY", "KEYS", "TOKEN", "PASS", "PWD"];
/// These mark a secret only as a whole word: `GITHUB_PAT` is one, and `PATH` is not.
const WORDS: [&str; 9] = [
    "AUTH",
    "AUTHORIZATION",
    "BEARER",
    "COOKIE",
    "DSN",
    "JWT",
    "PAT",
    "PW",
    "WEBHOOK",
];
/// Ordinary words that have one of the endings.
const ORDINARY_WORDS: [&str; 6] = ["ASKPASS", "BYPASS", "COMPASS", "HOTKEY", "MONKEY", "TURKEY"];
/// Variables that match a rule but hold no secret. Shells, ssh and git need them.
const ORDINARY_NAMES: [&str; 4] = ["PWD", "OLDPWD", "SSH_AUTH_SOCK", "GIT_CONFIG_KEY_"];

/// A URL or a connection string with a password in it, or a private key.
static SECRET_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    let url = r"://[^/\s:@]*:\S*[^\s/]@";
    let parameter = r"(?i:password|pwd|secret|token|api_?key)=[^\s;&]";
    text::pattern(&format!("{url}|{parameter}|PRIVATE KEY-----"))
});

/// The names of this process's variables that look like a password, a key or a token.
pub fn secret_names() -> Vec<OsString> {
    std::env::vars_os()
        .filter(|(name, value)| is_secret(&name.to_string_lossy(), &value.to_string_lossy()))
        .map(|(name, _)| name)
        .collect()
}

pub fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    if ORDINARY_NAMES.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit())) {
        return false;
    }
    PARTS.iter().any(|part| name.contains(part))
        || name
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(is_secret_word)
        || SECRET_VALUE.is_match(value)
}

fn is_secret_word(word: &str) -> bool {
    let has_ending = ENDINGS.iter().any(|ending| word.ends_with(ending));
    WORDS.contains(&word) || (has_ending && !ORDINARY_WORDS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::is_secret;

    #[test]
    fn a_name_can_mark_a_secret() {
        let secret = "PGPASSWORD STRIPE_KEY TOKEN KEY MYSQL_PWD SSHPASS DB_PASS GITHUB_PAT AWS_ACCESS_KEY_ID \
                      npm_config__authToken stripeKey API_KEY2 TOKEN_PROD GPG_PASSPHRASE REDISCLI_AUTH SENTRY_DSN";
        for name in secret.split(' ') {
            assert!(is_secret(name, "x"), "{name}");
        }
        let ordinary = "PWD OLDPWD PATH SSH_AUTH_SOCK KEYBOARD_LAYOUT TOKENIZERS_PARALLELISM MAX_TOKENS \
                        GIT_AUTHOR_NAME GIT_ASKPASS GIT_CONFIG_KEY_0 XAUTHORITY MONKEY_PATCH PASSENGER_ENV";
        for name in ordinary.split(' ') {
            assert!(!is_secret(name, "x"), "{name}");
        }
    }

    #[test]
    fn a_value_can_mark_a_secret() {
        for value in [
            "postgres://me:a/b@db/app",
            "redis://:pw@cache",
            "Server=db;Password=pw",
            "http://a/?token=t",
        ] {
            assert!(is_secret("SERVICE", value), "{value}");
        }
        for value in [
            "postgres://me@db:5432/app",
            "https://example.com:8443/@scope",
            "git@example.com:a/b.git",
        ] {
            assert!(!is_secret("SERVICE", value), "{value}");
        }
    }
}
