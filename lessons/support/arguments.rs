//! `cargo lesson NUMBER [QUESTION]… [SWITCH]…`

use super::{NAME, Result, command, print};

/// The switches of every lesson. They change nothing that is sent.
const COMMON: [&str; 2] = ["--replay", "--show-request"];

pub struct Arguments {
    pub question: String,
    /// The lesson's own switches that were given.
    /// A recording is of one question with one set of these.
    pub own_flags: Vec<String>,
    flags: Vec<String>,
}

impl Arguments {
    pub fn read(default: &str, own: &[&str]) -> Result<Self> {
        let given = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().trim().to_string());
        // Cargo's users often write `--` before the switches. It is allowed, and means nothing.
        let given = given.filter(|word| !word.is_empty() && word != "--");
        let (flags, words): (Vec<_>, Vec<_>) = given.partition(|word| word.starts_with("--"));

        let known = [own, &COMMON].concat();
        let usage = format!("{} [\"QUESTION\"] [{}]", command(), known.join("] ["));
        if flags.iter().any(|flag| flag == "--help") || words == ["-h"] {
            print(&format!(
                "Run it as: {usage}\nIts page is lessons/{NAME}/README.md\n"
            ));
            std::process::exit(0);
        }
        if let Some(flag) = flags.iter().find(|flag| !known.contains(&flag.as_str())) {
            return Err(format!("This lesson has no switch {flag}. Run it as: {usage}").into());
        }
        // Whole sentences are a question each. Loose words are one question that lacks its quotes.
        let sentences = words
            .iter()
            .all(|word| word.contains(' ') || !word.is_ascii());
        let question = if words.is_empty() {
            default.into()
        } else {
            words.join(if sentences { "\n" } else { " " })
        };
        // Lesson 4's `--chunks` changes only what is shown, so it needs no recording of its own.
        let own_flags = own
            .iter()
            .map(|flag| flag.to_string())
            .filter(|flag| flags.contains(flag) && flag != "--chunks");
        let own_flags = own_flags.collect();
        Ok(Self {
            question,
            own_flags,
            flags,
        })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}
