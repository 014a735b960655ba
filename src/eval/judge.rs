//! Whether an answer is right. Strict, so that a score can be believed.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;

use super::numerals;
use super::words::{self, WEEKDAYS, Word};
use crate::text;

/// A pasted page holds many right answers and gives none.
pub const LONGEST: usize = 300;
const ARTICLES: [&str; 3] = ["the", "a", "an"];
/// What denies the word after it. The `t` is that of "isn't".
const DENIALS: [&[&str]; 8] =
    [&["not"], &["never"], &["t"], &["不"], &["没"], &["不", "是"], &["没", "有"], &["并", "非"]];

/// Korean joins these to the word before.
static PARTICLES: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern("^(?:[은는이가을를의에서게로으와과도만라고며다요야였었예]|부터|까지|입니다|습니다|입니까)+$")
});
/// An answer that names both sides of a comparison, and chooses neither.
static NO_CHOICE: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?i)(?:not|n['’]t|unable to) (?:find|determine|tell|know)|\b(?:both|neither)\b|找不到|无法|不知道")
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Right,
    Wrong,
    /// It would be right if it were shorter.
    TooLong,
}

/// An answer must hold one of `accept`, and before the `rival`. `today` fills in `{year}` and `{weekday}`.
pub fn judge(answer: &str, accept: &[String], rival: Option<&str>, today: NaiveDate) -> Verdict {
    // However long the answer, the verdict takes little time.
    let start = text::head(answer, 20_000);
    let given = read(start);
    let rivals = rival.map(|rival| places(&given, &name(rival))).unwrap_or_default();
    let holds = |accepted: &String| {
        let dated = accepted
            .replace("{year}", &today.format("%Y").to_string())
            .replace("{weekday}", &today.format("%A").to_string());
        let wanted = name(&dated);
        if wanted.is_empty() { start.contains(&dated) } else { asserts(&given, &wanted, &rivals) }
    };
    let dodges = !rivals.is_empty() && NO_CHOICE.is_match(start);
    if dodges || !accept.iter().any(holds) {
        return Verdict::Wrong;
    }
    if answer.chars().count() > LONGEST { Verdict::TooLong } else { Verdict::Right }
}

fn read(text: &str) -> Vec<Word> {
    numerals::join(&words::words(text))
}

/// The words of a name, without its leading article.
fn name(text: &str) -> Vec<Word> {
    let mut words = read(text);
    if words.len() > 1 && ARTICLES.contains(&&*words[0].text) {
        words.remove(0);
    }
    words
}

fn asserts(given: &[Word], wanted: &[Word], rivals: &[Range<usize>]) -> bool {
    // "Paris" in "Paris Hilton" is the rival's.
    let is_own = |own: &Range<usize>| !rivals.iter().any(|rival| rival.start <= own.start && own.end <= rival.end);
    let Some(first) = places(given, wanted).into_iter().find(is_own) else { return false };
    let rival_leads = rivals.iter().any(|rival| rival.start < first.start && !is_denied(given, rival.start));

    let days = |words: &[Word]| WEEKDAYS.iter().filter(|day| words.iter().any(|word| word.text == **day)).count();
    // Naming several days is sure to hit the right one.
    let hedged = days(wanted) == 1 && days(given) > 1;
    // 是 turns up in any sentence, so one that opens with a no has not said yes.
    let is_yes = matches!(wanted, [only] if "是对有会能".contains(&only.text));
    let says_no = is_yes && "不否没".contains(&given[0].text);
    !(rival_leads || hedged || says_no || is_denied(given, first.start))
}

fn places(given: &[Word], wanted: &[Word]) -> Vec<Range<usize>> {
    if wanted.is_empty() {
        return Vec::new();
    }
    let matches = |run: &[Word]| run.iter().zip(wanted).all(|(given, wanted)| is_same(given, wanted));
    let runs = given.windows(wanted.len()).enumerate();
    runs.filter(|(_, run)| matches(run)).map(|(at, _)| at..at + wanted.len()).collect()
}

fn is_same(given: &Word, wanted: &Word) -> bool {
    let same_number = given.number.is_some() && given.number == wanted.number;
    same_number || given.text.strip_prefix(&wanted.text).is_some_and(|rest| rest.is_empty() || PARTICLES.is_match(rest))
}

fn is_denied(given: &[Word], at: usize) -> bool {
    let mut before = &given[..at];
    if let [rest @ .., article] = before
        && ARTICLES.contains(&&*article.text)
    {
        before = rest;
    }
    let ends_with = |denial: &&[&str]| {
        let start = before.len().checked_sub(denial.len());
        start.is_some_and(|start| before[start..].iter().map(|word| &word.text).eq(denial.iter()))
    };
    // An initial, as in "Booker T Washington", is no denial.
    let is_initial = matches!(before, [.., verb, t] if t.text == "t" && !verb.text.ends_with('n'));
    let is_near = given[before.len()].joined && given[at].joined;
    is_near && !is_initial && DENIALS.iter().any(ends_with)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn verdict(answer: &str, accepted: &str, rival: Option<&str>) -> Verdict {
        judge(answer, &[accepted.into()], rival, NaiveDate::from_ymd_opt(2026, 1, 31).unwrap())
    }

    /// Each row is `answer => accepted`. The result is the rows that get another verdict.
    fn not(wanted: Verdict, rows: &str) -> Vec<&str> {
        let differs = |row: &&str| {
            let (answer, accepted) = row.split_once(" => ").unwrap();
            verdict(answer, accepted, None) != wanted
        };
        rows.split(['|', '\n']).map(str::trim).filter(differs).collect()
    }

    #[test]
    fn any_spelling_of_the_answer_is_right() {
        let rows = "It is 1,284 metres. => 1284 | 1284m => 1,284 | 1436.50 => 1436.5 | 全长１２８４米 => 1284
            1847-1911 => 1911 | 1847–1911 => 1911 | 1847年-1911年 => 1911 | 5%-9% => 9 | 答案——42 => 42 | .5 => 0.5
            It is −3.7 °C => -3.7 | –3.7 => -3.7 | 气温是-3.7度 => -3.7 | 零下3.7度 => -3.7 | minus 4 => -4 | -$5 => -5
            １９．４ => 19.4 | 1 284 => 1284 | 1\u{202f}284 m => 1284 | 1'284'000 => 1284000 | In 1968 300 came => 300
            122，300 => 122 | March 29, 1883 => 1883 | 1,2,3 => 2 | 1.5e3 => 1500 | 1/5/2026 => 2026 | It is 5. => 5
            09:30 => 9:30 | 9:30:00 => 09:30 | ９：３０ => 9:30 | at 9:30am => 9:30 | 2026-01-05 => 2026-1-5
            23 million => 23,000,000 | 2300万 => 23 million | 2.3 billion => 23亿 | 2800000000元 => 28亿元
            二十三 => 23 | 共有十三个 => 13 | 两枚 => 2枚 | 一百零五 => 105 | 三千五 => 3500 | 3万5千 => 35000
            一万亿 => 1 trillion | 二〇二六年 => {year} | 长35千米 => 35 | 张三是作者 => 张三 | 百分之五十 => 50
            twenty-three => 23 | There are 4. => four | one hundred and five => 105 | 1 million and 2 million => 2000000
            Saturday, in 2026 => {weekday} | 今天是星期六 => {weekday} | 周六 => {weekday} | 土曜日です => {weekday}
            토요일입니다 => {weekday} | 礼拜天 => 星期日 | 每周三次 => 3 | 10 minus 7 => 7
            Owen TALGARTH's firm => Talgarth | I couldn’t find it. => couldn't find | Rodriguez => Rodríguez
            Agronomist => The Agronomist | It is C++. => C++ | Ｃ＃ => C# | C, not C++ => C | 1284, not 1285 => 1284
            No, 1284 => 1284 | Booker T. Washington => Washington | 牛顿先出生 => 牛顿 | 是的 => 是 | 不是。 => 不是
            ロンドンです => ロンドン | それはねこです => ねこ | Tokyoです => Tokyo | 東京です => 東京 | ﾛﾝﾄﾞﾝ => ロンドン
            서울입니다 => 서울 | 수도는 서울이에요 => 서울 | 1284미터입니다 => 1284 | Python은 => Python | It is ∞ => ∞";
        assert_eq!(not(Verdict::Right, rows), [""; 0]);
    }

    #[test]
    fn a_part_of_something_else_is_wrong() {
        let rows = "12845 => 1284 | 1284.5 => 1284 | 21,284 => 284 | 1 284 => 284 | -64 => 64 | 0.23 => 23
            –3.7 => 3.7 | —3.7 => 3.7 | －3.7 => 3.7 | 零下3度 => 3 | negative 4 => 4 | 负三 => 3 | 9:30 => 30
            23 million => 23 | 23万 => 23 | 23 => 23 million | 二十三 => 十三 | 十三 => 三 | 三十 => 三 | 一百一十 => 十
            twenty-three => three | two hundred => 2 | 1/2 => 2 | 2^10 => 10 | 10² => 102 | 一共有5个 => 1 | 四川 => 4
            19:30 => 9:30 | 1.2.10 => 1.2.1 | 12345678901234567891 => 12345678901234567890
            Romeo => Rome | Adam => Ada | C => C++ | C++ => C | C# => C | C# => C++ | A => A+
            不是 => 是 | 不是，它是猫 => 是 | 否，它是猫 => 是 | 没有 => 有 | 不正确 => 正确 | 不是牛顿 => 牛顿
            It is not 1284 => 1284 | It isn't the Nile => Nile | インドネシア => インド | 인도네시아입니다 => 인도
            Friday or Saturday => {weekday} | 星期五或星期六 => {weekday} | 星期五 => {weekday}";
        assert_eq!(not(Verdict::Wrong, rows), [""; 0]);
    }

    #[test]
    fn length_is_named_only_where_it_is_the_cause() {
        let page = "It is 1284 metres long. ".repeat(20);
        assert_eq!([verdict(&page, "1284", None), verdict(&page, "739", None)], [Verdict::TooLong, Verdict::Wrong]);
    }

    #[test]
    fn a_comparison_must_name_its_winner_first() {
        for (answer, right) in [
            ("Lake Sorrel is deeper than Lake Sorrel East.", true),
            ("Not Lake Sorrel East, but Lake Sorrel.", true),
            ("Lake Sorrel East is deeper than Lake Sorrel.", false),
            ("Lake Sorrel and Lake Sorrel East are both deep.", false),
            ("I could not find if Lake Sorrel or Lake Sorrel East is deeper.", false),
        ] {
            assert_eq!(verdict(answer, "Lake Sorrel", Some("Lake Sorrel East")) == Verdict::Right, right, "{answer}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_answer_that_is_the_accepted_one_is_right(text in "[0-9a-c ,.:/^+#²一二十万零下负周是不のン서は-]{1,12}") {
            prop_assert_eq!(verdict(&text, &text, None), Verdict::Right);
        }
    }
}
