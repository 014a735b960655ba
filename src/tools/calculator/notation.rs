//! Turns what models write (`17% of $8,450`, `3万`, `2π`) into tokens, and refuses what
//! has two readings. `Calculator` calls it first. The rules are tables of regular expressions.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::units;
use crate::text;

/// A pattern and its replacement, applied in this order.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    (r"`|^[\s=]+|[\s=?;]+$|^(calculate|compute|convert|what is|计算) ", ""),
    // A line break ends a named step.
    (r"(=.*)\n\s*([\w(])", "$1; $2"),
    (r"\s", " "),
    // Money
    (r"([$€£¥] *{NUMBER}) *m\b", "$1 million"),
    (r"([$€£¥] *{NUMBER}) *bn?\b", "$1 billion"),
    (r"([$€£¥] *{NUMBER}) *k\b", "$1 thousand"),
    (r"{CURRENCY}", " "),
    // In Python and JavaScript, `log` is the natural logarithm.
    (r"\b(math|numpy|np)\.log\(", "ln("),
    (r"\b(math|numpy|np)\.", ""),
    (r"([a-z]\( *)\[([^\[\]]*)\] *\)", "$1$2)"),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    // Signs. The x in 0x10 and in 2x + 3 is not one.
    (r"\*\*", "^"),
    (r"[×✕·⋅∗]|\btimes\b|\bmultiplied by\b|乘以?", "*"),
    (r"([1-9)%]|[0-9.]0)x([0-9])|([\w)%]) +x +([\w(√])", "$1$3 * $2$4"),
    (r"÷|\bdivided by\b|\bper\b|除以", "/"),
    (r"[−–—]|\bminus\b|减去?", "-"),
    (r"\bplus\b|加上", "+"),
    (r"π", " pi "),
    // `17% of 5` is a percentage. `17 % 5` and `17%5` are remainders.
    (r" *\bpercent\b", "% "),
    (r" *% *of\b *", "% of "),
    (r"([0-9)] *(?:mod|of))\(", "$1 ("),
    (r" % *([\w(])|%(\w)", " mod $1$2"),
    // Units
    (r"(°|degrees?) *c(elsius)?\b", " celsius "),
    (r"(°|degrees?) *f(ahrenheit)?\b", " fahrenheit "),
    (r"°", " degrees "),
    (r"([0-9]) *in( *$| *[^a-z ]| in | to )", "$1 inches$2"),
    (r"\b(in|into|as)\b( a\b)?|->|→|换算成|转换为", " to "),
    (r"^(a(?:rc)?(?:sin|cos|tan){CALL}) +to +degrees *$", "degrees($1)"),
    // Anywhere else, `5K` may be 5000.
    (r"([0-9 ])k( +to +(?:celsius|fahrenheit|c|f)\b)|( to +)k$", "$1$3 kelvin$2"),
    (r"\b([kc]?m|ft)([23])\b", "$1^$2"),
    (r"(?:\bsquare |平方)([a-z]+|公里|.?米)", "$1^2"),
    (r"(?:\bcubic |立方)([a-z]+|.?米)", "$1^3"),
    (r"([0-9 ])mph\b", "$1 miles/h"),
    (r"([0-9 ])(kph|kmh)\b", "$1 km/h"),
    // Dates
    (r"([0-9]{4}) *年 *([0-9]+) *月 *([0-9]+) *[日号]|\b{YEAR}/([0-9][0-9]?)/([0-9][0-9]?)\b", "$1$4-$2$5-$3$6"),
    (r"({DATE})-({DATE})", "$1 - $2"),
    (r"^(?:days between |从)?({DATE}) *(?:and|to|到|至) *({DATE})$", "abs($2 - $1)"),
    // These commas separate values, not thousands.
    (r"\b((?:{LIST})\([0-9]+),([1-9][0-9]*\))", "$1, $2"),
    (r",([0-9]{4})", ", $1"),
];

/// A pattern and its two readings, below an example of what it matches.
#[rustfmt::skip]
const AMBIGUITIES: &[(&str, &str, &str)] = &[
    // 100/2π and 6/2(1+2)
    (r"([/^√] *)({NUMBER}|pi\b|{CALL}) *({FACTOR})", "$1($2 * $3)", "$1$2 * $3"),
    // 1/2 hour
    (r"(^|[-+*/(=; ])({NUMBER}) */ *({NUMBER}) *({UNIT})", "$1($2/$3) $4", "$1$2 / ($3 $4)"),
    // 200 + 10%, but not 1 + 10%
    (r"(\b[02-9][0-9.,]*|\b1[0-9.,]+|{NAME}|\)) *([-+]) *({NUMBER}|{NAME}|{CALL}) *%( *$| *[-+/),;])",
     "$1 * (1 $2 $3%)$4", "$1 $2 $3/100$4"),
    // 100 / 20% of 50
    (r"/ *({NUMBER}%) +of +({NUMBER}|{NAME}|{CALL})", "/ ($1 of $2)", "/ $1 * $2"),
    // 15% 200
    (r"% *([0-9(])", "% of $1", " mod $1"),
    // 17 % -5
    (r" % -([0-9])", "% - $1", " mod -$1"),
    // 3 x -4
    (r"([0-9]) +x +-([0-9])", "$1 * -$2", "${1}x - $2"),
    // 7!!
    (r"\b([0-9]+)!!", "($1!)!", "$1 * ($1 - 2) * ($1 - 4) * …"),
    // 2m / 50k
    (r"([0-9]k\b.*[0-9])m\b|([0-9])m\b(.*[0-9]k\b)", "$1$2 million$3", "$1$2 meters$3"),
    // A calorie in food is a kilocalorie.
    (r"([0-9]|\bto) *(?:calories?|(?-i:Cal))\b", "$1 kcal", "$1 cal"),
    // 8 hours * 5 days
    (r"([0-9] *)({TIME}) *\* *({NUMBER}) *({TIME})( *$| *[-+*);]| +to\b)", "$1$2/$4 * $3 $4$5", "$1$2 * $3 $4/$2$5"),
    // 01/02/2026 and 3/15/24
    (r"\b([0-9][0-9]?)[-/]([0-9][0-9]?)[-/]{YEAR}\b", "$3-$1-$2", "$3-$2-$1"),
    (r"(^|[-+*( ])([0-9][0-9]?)/([0-9][0-9]?)/([0-9]{2})\b", "${1}20$4-$2-$3", "$1$2 / $3 / $4"),
];

/// The parts that the patterns share. A part may use the parts below it.
#[rustfmt::skip]
const PARTS: &[(&str, &str)] = &[
    ("{FACTOR}", r"(?:pi\b|e\^{NUMBER}|(?-i:[xyn])\b|√{NUMBER}|√?{CALL})(?:\^{NUMBER})?"),
    // Brackets, up to three deep, with or without a function's name.
    ("{CALL}", r"(?:[a-z][a-z0-9]*)?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"),
    ("{NUMBER}", r"(?:(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?"),
    ("{NAME}", r"(?:\b[a-z_]|[一-鿿])\w*"),
    ("{DATE}", r"(?:(?:1[5-9]|2[01])[0-9]{2}-[0-9][0-9]?-[0-9][0-9]?|[0-9]{4}-(?:0[0-9]|1[0-2])-[0-3][0-9])\b"),
    ("{YEAR}", r"((?:1[5-9]|2[01])[0-9]{2})"),
    ("{TIME}", r"(?:second|minute|hour|day|week|month|year)s?|小时|天|周"),
    ("{LIST}", r"pow|max|min|sum|mean|average|hypot|gcd|lcm|comb|perm"),
    ("{CURRENCY}", r"[$€£¥元]|\b(?:dollar|euro|yuan|usd|eur|gbp|cny|rmb)s?\b"),
    (r"\w", r"[a-z0-9_一-鿿]"),
    // A word ends where its Latin letters end, with or without Chinese beside it.
    (r"\b", r"(?-u:\b)"),
];

static SPELLING_PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| SPELLINGS.iter().map(|row| pattern(row.0)).collect());
static AMBIGUITY_PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| AMBIGUITIES.iter().map(|row| pattern(row.0)).collect());
static SUPERSCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+"));
static CURRENCY: LazyLock<Regex> = LazyLock::new(|| pattern("{CURRENCY}"));
static LIST_CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:{LIST}|log|ln) *{CALL}"));
static UNCLEAR_COMMA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b([0-9]{1,3}),([1-9][0-9]{2})\b"));
static PRODUCT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\b[0-9]+|\)|\bpi\b) *({FACTOR})"));
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"{DATE}|0x[0-9a-f]+|0b[01]+|0o[0-7]+|{NUMBER}|千[米克瓦卡]时?|[百千万亿]|[一-鿿]+|[a-z_][a-z0-9_]*|\S",
    )
});

fn pattern(source: &str) -> Regex {
    let mut source = source.replace("{UNIT}", &units::pattern());
    for (name, part) in PARTS {
        source = source.replace(name, part);
    }
    text::pattern(&format!("(?i){source}"))
}

/// `written` with one spelling for each sign, and without commas inside numbers.
pub fn normalize(written: &str) -> Result<String, String> {
    let mut text: String = SUPERSCRIPT.replace_all(written, "^$0").nfkc().collect();
    let currencies: Vec<_> = CURRENCY
        .find_iter(&text)
        .map(|name| name.as_str().trim_end_matches('s'))
        .collect();
    if currencies
        .iter()
        .any(|other| !other.eq_ignore_ascii_case(currencies[0]))
    {
        return Err(
            "There are no exchange rates here. Leave out the currencies, and multiply by the rate."
                .into(),
        );
    }
    for (pattern, (_, replacement)) in SPELLING_PATTERNS.iter().zip(SPELLINGS) {
        text = rewrite(&text, pattern, replacement);
    }
    refuse_two_readings(&text)?;
    Ok(without_commas(&rewrite(&text, &PRODUCT, "$1 * $2")))
}

pub fn tokens(text: &str) -> Vec<&str> {
    TOKEN.find_iter(text).map(|token| token.as_str()).collect()
}

fn without_commas(text: &str) -> String {
    TOKEN
        .replace_all(text, |token: &Captures| {
            if &token[0] == "," {
                ",".into()
            } else {
                token[0].replace(',', "")
            }
        })
        .into()
}

/// Replaces several times, because matches can overlap, as in `2x3x4`.
fn rewrite(text: &str, pattern: &Regex, replacement: &str) -> String {
    let mut text = text.to_string();
    for _ in 0..10 {
        text = pattern.replace_all(&text, replacement).into();
    }
    text
}

fn refuse_two_readings(text: &str) -> Result<(), String> {
    let refuse = |first: &str, second: &str| {
        let [first, second] = [first, second].map(text::one_line);
        Err(format!(
            "This has two readings: `{first}` or `{second}`. Send the one that you mean."
        ))
    };
    if LIST_CALL
        .find_iter(text)
        .any(|call| UNCLEAR_COMMA.is_match(call.as_str()))
    {
        let as_values = LIST_CALL.replace_all(text, |call: &Captures| {
            rewrite(&call[0], &UNCLEAR_COMMA, "$1, $2")
        });
        return refuse(&without_commas(text), &as_values);
    }
    for (pattern, (_, first, second)) in AMBIGUITY_PATTERNS.iter().zip(AMBIGUITIES) {
        if pattern.is_match(text) {
            return refuse(
                &rewrite(text, pattern, first),
                &rewrite(text, pattern, second),
            );
        }
    }
    Ok(())
}

/// The tokens as text, with one way to space them: `-2 * sqrt(3 + 4)^2`.
pub fn show(tokens: &[&str]) -> String {
    let mut text = String::new();
    let mut joins_next = true;
    let mut after_value = false;
    for (at, token) in tokens.iter().copied().enumerate() {
        let is_rate = token == "/"
            && tokens
                .get(at + 1)
                .is_some_and(|next| units::named(next).is_some());
        let is_call = token == "(" && after_value;
        if !(joins_next
            || is_rate
            || is_call
            || [")", ",", "^", "%", "!", "百", "千", "万", "亿"].contains(&token))
        {
            text.push(' ');
        }
        text += token;
        joins_next = is_rate || ["(", "^", "√"].contains(&token) || token == "-" && !after_value;
        after_value = !["+", "-", "*", "/", "^", "(", ",", "=", "mod", "of", "to"].contains(&token);
    }
    text
}
