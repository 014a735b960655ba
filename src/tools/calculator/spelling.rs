//! Gives each sign one spelling, before the text is split into tokens.

use std::sync::LazyLock;

use regex::Regex;

use super::dates;
use crate::text::pattern;

/// Other spellings, replaced in this order.
const SPELLINGS: [(&str, &str); 28] = [
    (r"`|^[ =]+|[ =?]+$", ""),
    (r"^(calculate|compute|convert|what is|计算) *", ""),
    (r"\)\.days\b", ")"),
    // In Python and JavaScript, `log` is the natural logarithm.
    (r"\b(math|numpy|np)\.log\(", "ln("),
    (r"\b(math|numpy|np)\.", ""),
    (r"([a-z]\( *)\[([^\[\]]*)\] *\)", "$1$2)"),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"\*\*", "^"),
    (r"[×✕·⋅∗]|\btimes\b|\bmultiplied by\b|乘以?", "*"),
    (r"÷|\bdivided by\b|\bper\b|除以", "/"),
    (r"[−–—]|\bminus\b|减去?", "-"),
    (r"\bplus\b|加上", "+"),
    (r"\bpercent\b", "% "),
    (r"\bsquared\b", "^2"),
    (r"\bcubed\b", "^3"),
    (r"\b([0-9]+) +choose +([0-9]+)\b", "comb($1, $2)"),
    (r"℃|(°|degrees?|deg) *c(elsius)?\b", " celsius "),
    (r"℉|(°|degrees?|deg) *f(ahrenheit)?\b", " fahrenheit "),
    // Anywhere else, `5K` may be 5000.
    (r"([0-9 ])k( +(to|in) +(celsius|fahrenheit|c|f)\b)|( (to|in) +)k$", "$1$5 kelvin$2"),
    (r"\b([kc]?m|ft)([23])\b", "$1^$2"),
    (r"°", " degrees "),
    (r"mph\b", " miles/h"),
    (r"(kph|kmh)\b", " km/h"),
    (r"(?:\bsquare |\bsq |平方)([a-z]+|公里|.?米)", "$1^2"),
    (r"(?:\bcubic |立方)([a-z]+|.?米)", "$1^3"),
    (r"\b(to|in|as) (a )?fraction$", "fraction"),
    (r"\binto\b|->|→|换算成|转换为", " to "),
];

static REPLACEMENTS: LazyLock<[(Regex, &str); SPELLINGS.len()]> =
    LazyLock::new(|| SPELLINGS.map(|(from, to)| (any_case(from), to)));
static MONEY: LazyLock<Regex> = LazyLock::new(|| any_case(r"[$€£¥￥元]|\b(dollar|euro|yuan|usd|eur|gbp|cny|rmb)s?\b"));

/// A word ends where its Latin letters do, with or without Chinese beside it.
fn any_case(source: &str) -> Regex {
    pattern(&format!("(?i){}", source.replace(r"\b", r"(?-u:\b)")))
}

pub fn plain(written: &str) -> Result<String, String> {
    let mut text = String::new();
    let mut in_exponent = false;
    for c in written.chars() {
        // Full-width forms are ASCII at a fixed distance.
        let c = if ('！'..='～').contains(&c) { char::from_u32(c as u32 - 0xfee0).unwrap_or(c) } else { c };
        let raised = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars()).find(|(high, _)| *high == c);
        text.extend((raised.is_some() && !in_exponent).then_some('^'));
        in_exponent = raised.is_some();
        text.push(raised.map_or(if c.is_whitespace() { ' ' } else { c }, |(_, low)| low));
    }
    let mut currencies = MONEY.find_iter(&text).map(|name| name.as_str().to_lowercase().replace('s', ""));
    if currencies.next().is_some_and(|first| currencies.any(|other| other != first)) {
        return Err("There are no exchange rates here. Leave out the currencies, and multiply by the rate.".into());
    }
    let text = MONEY.replace_all(&text, " ").replace(dates::MARK, " at ");
    dates::marked(&REPLACEMENTS.iter().fold(text, |text, (from, to)| from.replace_all(&text, *to).into()))
}
