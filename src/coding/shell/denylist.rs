//! The few commands that `bash` never runs, whatever the user allows. `shlex` splits the words.
//! The list catches accidents. It cannot stop an attack.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

const WIPE: &str = "wipe the system or a home folder";
const DISK: &str = "overwrite a disk";
const FORK_BOMB: &str = "start processes without end";

/// Words that may come before the real program.
const PREFIXES: &str = "sudo doas root env exec command nohup nice time timeout then else do {";

/// `/`, a system folder or a home folder, or everything in one.
static PROTECTED: LazyLock<Regex> = LazyLock::new(|| {
    let system =
        "bin|boot|dev|etc|home|lib|lib64|opt|root|sbin|usr|var|Users|System|Library|Applications";
    text::pattern(&format!(
        r"^(/|/({system})|/(home|Users)/[^/]+|~\w*|\$HOME|\$\{{HOME[^}}]*\}})(/+[.*]*)*\*?$"
    ))
});
static DEVICE: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"^(of=)?/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|md|dm-|mapper/)")
});

/// The harm that `script` could do. This only reads the text.
pub fn harm(script: &str) -> Option<&'static str> {
    if script
        .replace(char::is_whitespace, "")
        .starts_with(":(){:|:&}")
    {
        return Some(FORK_BOMB);
    }
    // shlex knows quotes but no operators, so each operator becomes a word of its own.
    let spaced = script
        .replace([';', '&', '|', '(', ')', '`'], " ; ")
        .replace('\n', "\n ; ")
        .replace('>', " > ");
    let words: Vec<String> = shlex::Shlex::new(&spaced).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    words.split(|word| *word == ";").find_map(command_harm)
}

fn command_harm(words: &[&str]) -> Option<&'static str> {
    if words
        .windows(2)
        .any(|pair| pair[0] == ">" && DEVICE.is_match(pair[1]))
    {
        return Some(DISK);
    }
    let is_prefix = |word: &str| {
        let is_argument =
            word.contains('=') || word.starts_with(|c: char| c == '-' || c.is_numeric());
        is_argument || PREFIXES.split(' ').any(|prefix| prefix == word)
    };
    let start = words.iter().position(|word| !is_prefix(word))?;
    let program = words[start].rsplit('/').next()?;
    let arguments = &words[start + 1..];

    let is_recursive = arguments
        .iter()
        .any(|word| word.starts_with('-') && word.contains(['r', 'R']));
    let names_protected = arguments.iter().any(|word| PROTECTED.is_match(word));
    let writes_device =
        |word: &&str| DEVICE.is_match(word) && (program != "dd" || word.starts_with("of="));
    match program {
        "rm" | "chmod" | "chown" if is_recursive && names_protected => Some(WIPE),
        "dd" | "tee" | "shred" | "wipefs" if arguments.iter().any(writes_device) => Some(DISK),
        "sh" | "bash" | "zsh" | "eval" => arguments.iter().find_map(|script| harm(script)),
        _ if program.starts_with("mkfs") => Some(DISK),
        _ => None,
    }
}

// These commands are only ever text. None of them may be given to a shell or to the tool.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn destructive_commands_are_refused() {
        #[rustfmt::skip]
        let cases: [(&str, &[&str]); 3] = [
            (WIPE, &[
                "rm -rf /", "rm -fr /*", "rm -r -f ~", "rm ~/ --force --recursive", "/bin/rm -Rf -- \"$HOME\"",
                "rm -rf ${HOME}/*", "sudo rm -rf --no-preserve-root /", "env A=1 rm -rf /usr", "ls;rm -rf /home/ann",
                "ls && rm -rf / 2>&1", "ls # it's\nrm -rf /", "bash -c 'ls; rm -rf ~'", "echo $(rm -rf /)",
                "if true; then rm -rf /; fi", "chmod -R 777 /", "sudo -u root rm -rf /", "timeout 5 rm -rf ~",
            ]),
            (DISK, &["mkfs.ext4 /dev/sda1", "dd if=/dev/zero of=/dev/nvme0n1", "echo x >/dev/sda", "ls | tee /dev/sdb"]),
            (FORK_BOMB, &[":(){ :|:& };:"]),
        ];
        for (expected, commands) in cases {
            for command in commands {
                assert_eq!(harm(command), Some(expected), "{command}");
            }
        }
    }

    #[test]
    fn everyday_commands_pass() {
        #[rustfmt::skip]
        let commands = [
            "rm -rf ./build", "rm -rf *", "rm -rf /tmp/x ~/project/target", "rm -rf \"$DIR\"", "echo rm -rf /",
            "git commit -m 'no; rm -rf /'", "ls > /dev/null 2>&1", "ls # rm -rf /", "dd if=/dev/sda of=backup.img",
            "man mkfs", "echo ':(){ :|:& };:'", "chmod -R u+w .", "rm -rf build; ls /", "bash test.sh",
        ];
        for command in commands {
            assert_eq!(harm(command), None, "{command}");
        }
    }
}
