//! The words that may follow a number. fend knows the size of each unit. Only the units listed here
//! reach fend, which would also take `points`, `score` and `M` for units.

/// For each unit: the name that fend knows, then other spellings. A final `s` may be left out.
pub const UNITS: &str = "\
    mm millimeters millimetres 毫米; cm centimeters centimetres 厘米; dm decimeters 分米;\
    m meters metres 米; km kilometers kilometres Km KM 公里 千米; inches inch 英寸; feet foot ft 英尺;\
    yards yd 码; miles mi 英里; nmi 海里; lightyears ly 光年; acres 英亩; hectares ha 公顷; mu 亩;\
    ml mL milliliters millilitres 毫升; liters litres l L 升; gallons gal 加仑; quarts qt; pints;\
    cups; floz; tablespoons tbsp; teaspoons tsp; mg milligrams 毫克; g grams 克;\
    kg kilograms kgs Kg KG 公斤 千克; tonnes 吨; jin 斤; pounds lbs 磅; ounces oz 盎司; stone;\
    milliseconds ms 毫秒; seconds secs s 秒; minutes mins 分钟; hours hrs h 小时; days 天;\
    weeks 周 星期; months 个月; years yrs 年; celsius C 摄氏度; fahrenheit F 华氏度; kelvin;\
    degrees deg 度; radians rad 弧度; knots; J joules; kJ kilojoules; cal; kcal kilocalories 千卡;\
    Wh; kWh kwh 千瓦时; W watts; kW kw kilowatts 千瓦; MW; hp horsepower; N newtons; Pa; kPa; hPa;\
    bar; atm; psi; mmHg; bits; bytes; kB KB kilobytes; MB megabytes; GB gigabytes; TB terabytes;\
    KiB; MiB; GiB; TiB";

/// Units that fend lacks or defines in another way. To fend, an angle is a plain number, so
/// `180 - 30°` would subtract 0.52. `!` makes it a base unit.
pub const DEFINITIONS: [(&str, &str); 5] = [
    ("years", "365 days"),
    ("months", "365/12 days"),
    ("mu", "2000/3 m^2"),
    ("degrees", "!"),
    ("radians", "180/pi degrees"),
];

/// Words that multiply the number before them.
const SCALES: &str = "12 dozen; 100 hundred 百; 1000 thousand k 千; 10000 万; 1000000 million;\
    100000000 亿; 1000000000 billion; 1000000000000 trillion";

/// fend's name for the unit that `word` spells.
pub fn named(word: &str) -> Option<&'static str> {
    look_up(UNITS, word)
}

/// The factor that `word` stands for, as in `1.5 million`.
pub fn scale(word: &str) -> Option<&'static str> {
    look_up(SCALES, word).filter(|factor| *factor != word)
}

/// A regular expression that matches any unit or scale.
pub fn pattern() -> String {
    let mut patterns = Vec::new();
    for word in UNITS.split([' ', ';']).chain(SCALES.split([' ', ';'])) {
        if !word.is_ascii() {
            patterns.push(word.to_string());
        } else if word.starts_with(char::is_alphabetic) {
            let optional = if word.len() > 2 && word.ends_with('s') {
                "?"
            } else {
                ""
            };
            patterns.push(format!(r"{word}{optional}\b"));
        }
    }
    format!("(?-i:{})", patterns.join("|"))
}

/// In a short word, capitals count: `M` is not `m`, and `Mb` is not `MB`.
fn look_up(table: &'static str, word: &str) -> Option<&'static str> {
    let spells = |name: &str| match name.len() {
        ..=2 => name == word,
        _ => {
            word.len() > 2 && name.eq_ignore_ascii_case(word)
                || name.strip_suffix('s') == Some(&word.to_lowercase())
        }
    };
    let row = table
        .split(';')
        .find(|row| row.split_whitespace().any(spells))?;
    row.split_whitespace().next()
}
