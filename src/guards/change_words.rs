//! Whether words ask for a change, claim one or promise one. Nothing else tells such a turn from a question and its
//! answer, so here alone the logic knows English and Chinese. In other languages the user's warning is all.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::pattern;

const ENGLISH: &str =
    "add|append|change|correct|create|delete|edit|fix|implement|modify|remove|rename|replace|set|update";
const CHINESE: &str =
    "修改|修复|修好|添加|增加|加入|加上|加一|创建|新建|删除|删掉|去掉|重命名|改名|改成|改为|替换|更新|写入";

/// These open an order, but say too little elsewhere: "I made sure of it" claims no change.
const ORDERS: &str =
    "bump|convert|disable|enable|increase|insert|lower|make|move|raise|refactor|rewrite|switch|turn|write";

/// "Fix it", but not "Explain how to fix it", nor a question. A later "but don't touch the test" takes nothing back.
pub fn ask_for_a_change(request: &str) -> bool {
    static ORDER: LazyLock<Regex> = LazyLock::new(|| {
        let english = format!(r"(?:^|[.,;:!] (?:and |then )?|please )(?:{ENGLISH}|{ORDERS}) \S+");
        pattern(&format!(r"(?im){english}|(?:{CHINESE}|写一?个)[^，。；\n]*"))
    });
    static DOUBT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)\b(?:how|what|explain|don't|do not|nothing|sure)\b|怎么|如何|什么|解释|不要|别")
    });
    ORDER.find(request).is_some_and(|order| !DOUBT.is_match(&request[..order.end()])) && !are_a_question(request)
}

pub fn ask_for_a_removal(request: &str) -> bool {
    static REMOVAL: LazyLock<Regex> = LazyLock::new(|| {
        let english =
            r"remov(?:e|ing)|delet(?:e|ing)|drop|erase|strip|rid of|(?:take|cut|leave)(?: \S+){0,6} (?:out|off)";
        pattern(&format!(r"(?i)\b(?:{english})\b|删|[去拿清划]掉|[移去清]除"))
    });
    REMOVAL.is_match(request)
}

pub fn are_a_question(request: &str) -> bool {
    request.trim_end().ends_with(['?', '？'])
}

/// "I have removed it", "已添加".
pub fn claim_a_change(answer: &str) -> bool {
    static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
        let who = r"I(?:'ve| have)?|I [^.\n]+ and|ha(?:s|ve) been";
        let done = format!("(?:now |successfully )?(?:(?:{ENGLISH})(?:e?d)?|modified|wrote|written)");
        pattern(&format!(r"\b(?:{who}) {done}\b|已[^。，\n]{{0,40}}(?:{CHINESE}|写好)|我(?:{CHINESE})了"))
    });
    CLAIM.is_match(answer)
}

/// "Now I will rename it in main.py", but not "If you like, I will rename it".
pub fn promise_a_change(answer: &str) -> bool {
    static PROMISE: LazyLock<Regex> = LazyLock::new(|| {
        let english = format!(
            r"(?:^|[.!] |Now,? |Next,? )(?:I'll|I will|I need to|[Ll]et me|[Ll]et's) (?:now )?(?:{ENGLISH}|write)\b"
        );
        pattern(&format!(r"(?m){english}|(?:现在|接下来)，?我?(?:将|来|需要)[^。，\n]{{0,40}}(?:{CHINESE})"))
    });
    PROMISE.is_match(answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removal_is_asked_for_in_many_words() {
        for request in ["Get rid of the banner.", "Take the old host off the list.", "Cut out line 3", "把注释拿掉"]
        {
            assert!(ask_for_a_removal(request), "{request}");
        }
        assert!(!ask_for_a_removal("Make it take a timeout, and add a dropdown."));
    }

    #[test]
    fn orders_claims_and_promises_are_told_from_talk_about_a_change() {
        for (text, expected) in [
            ("It crashes. Find the cause, and fix it.", [true, false, false]),
            ("把端口改成 90。", [true, false, false]),
            ("Make it pass, and don't touch the test.", [true, false, false]),
            ("Make sure that it runs.", [false; 3]),
            ("删除这一行会怎么样", [false; 3]),
            ("Explain how to add a route.", [false; 3]),
            ("Review it, but don't change it. Fix nothing.", [false; 3]),
            ("如何删除一行", [false; 3]),
            ("Settings are in a.py, which sets the port.", [false; 3]),
            ("I have fixed the bug.", [false, true, false]),
            ("That is one. Now, I'll rename it in b.py.", [false, false, true]),
            ("If you like, I will rename it.", [false; 3]),
        ] {
            assert_eq!([ask_for_a_change, claim_a_change, promise_a_change].map(|it| it(text)), expected, "{text}");
        }
    }
}
