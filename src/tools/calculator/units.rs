//! Numbers with units. fend knows their sizes, but only those listed here are units: to fend, so are `points`,
//! `steps` and `score`.

use super::number::{Arithmetic, Number};

/// The name that fend knows, then the other spellings. A name that ends in `s` is also read without it.
pub const UNITS: &str = "\
    mm millimeters millimetres 毫米; cm centimeters centimetres 厘米; dm decimeters 分米; m meters metres 米;\
    km kilometers kilometres 公里 千米; inches inch in 英寸; feet foot ft 英尺; yards yd 码; miles mi 英里;\
    nmi 海里; lightyears ly 光年; acres 英亩; hectares ha 公顷; mu 亩;\
    ml mL milliliters millilitres 毫升; liters litres l 升; gallons gal 加仑; quarts qt; pints; cups; floz;\
    tablespoons tbsp; teaspoons tsp;\
    mg milligrams 毫克; g grams 克; kg kilograms kgs 公斤 千克; tonnes 吨; jin 斤; pounds lbs 磅; ounces oz 盎司; stone;\
    milliseconds ms 毫秒; seconds secs s 秒; minutes mins 分钟; hours hrs h 小时; days 天; weeks 周 星期;\
    months 个月; years yrs 年;\
    celsius C 摄氏度; fahrenheit F 华氏度; kelvin; degrees deg 度; radians rad 弧度; knots;\
    J joules; kJ kilojoules; cal calories; kcal kilocalories 千卡; Wh; kWh kwh 千瓦时; W watts; kW kw kilowatts 千瓦; MW;\
    hp horsepower; N newtons; Pa; kPa; hPa; bar; atm; psi; mmHg;\
    bits; bytes; kB KB kilobytes; MB megabytes; GB gigabytes; TB terabytes; KiB; MiB; GiB; TiB";
pub const TEMPERATURES: [&str; 3] = ["celsius", "fahrenheit", "kelvin"];
const PLAIN: &str = "or leave out all units and use plain numbers.";

/// The name of the unit that `word` spells. In a short word capitals count: `5 M` is not 5 m, nor `Mb` MB.
pub fn named(word: &str) -> Option<&'static str> {
    let lower = word.to_lowercase();
    let is_loose = word.len() > 2 || ["l", "km", "kg", "cm", "ft", "lb"].contains(&&*lower);
    let word = if is_loose { &[word, &lower][..] } else { &[word] };
    let spells =
        |name: &str| word.iter().any(|word| name == *word || name.len() > 2 && name.strip_suffix('s') == Some(word));
    UNITS.split(';').find(|line| line.split_whitespace().any(spells))?.split_whitespace().next()
}

/// How many of `to` make one `from`, if they measure the same thing.
pub fn size(from: &'static str, to: &'static str, math: &Arithmetic) -> Option<f64> {
    let one = Quantity { number: Number::whole(1), unit: Unit::of(from) };
    one.to(&Unit::of(to), math).ok().map(|size| size.nearest())
}

/// Names with their powers: km/h is `[("km", 1), ("hours", -1)]`. It is empty for a plain number.
#[derive(Clone, Default, PartialEq)]
pub struct Unit(Vec<(&'static str, i32)>);

impl Unit {
    pub fn of(name: &'static str) -> Self {
        Self(vec![(name, 1)])
    }

    pub fn is_plain(&self) -> bool {
        self.0.is_empty()
    }

    /// Only equal names cancel, so that 8 hours/day for 5 days is in hours.
    pub fn times(mut self, other: &Self, power: i32) -> Self {
        for (name, more) in other.0.iter().map(|(name, own)| (*name, own.saturating_mul(power))) {
            match self.0.iter_mut().find(|(known, _)| *known == name) {
                Some((_, own)) => *own = own.saturating_add(more),
                None => self.0.push((name, more)),
            }
        }
        self.0.retain(|(_, power)| *power != 0);
        self
    }

    fn for_fend(&self) -> String {
        let factors = self.0.iter().map(|(name, power)| format!("{name}^({power})"));
        let text = if self.is_plain() { "radians".into() } else { factors.collect::<Vec<_>>().join(" * ") };
        format!("({text})")
    }

    /// `2 weeks * 7 days` may mean 14 days, and `2 hours / 30 minutes` may mean 4. Neither is guessed.
    pub fn refuse_mixed(&self, math: &Arithmetic) -> Result<(), String> {
        for (at, (a, _)) in self.0.iter().enumerate() {
            if let Some((b, _)) = self.0[..at].iter().find(|(b, _)| size(a, b, math).is_some()) {
                return Err(format!("This mixes {b} and {a}. Convert one first, as in (2 {a} to {b}), {PLAIN}"));
            }
        }
        Ok(())
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let side = |sign: i32| {
            let factors = self.0.iter().filter(move |(_, power)| power.signum() == sign);
            factors.map(|(name, power)| match power.unsigned_abs() {
                1 => name.to_string(),
                power => format!("{name}^{power}"),
            })
        };
        let above = side(1).collect::<Vec<_>>().join("*");
        write!(f, "{}", if above.is_empty() { "1" } else { &above })?;
        side(-1).try_for_each(|factor| write!(f, "/{factor}"))
    }
}

#[derive(Clone)]
pub struct Quantity {
    pub number: Number,
    pub unit: Unit,
}

impl Quantity {
    /// The number that this is in another `unit`. A plain number can only be an angle, in radians.
    pub fn to(&self, unit: &Unit, math: &Arithmetic) -> Result<Number, String> {
        if self.unit == *unit {
            return Ok(self.number.clone());
        }
        if self.unit.0.iter().chain(&unit.0).any(|(_, power)| power.unsigned_abs() > 9) {
            return Err(self.misfit(unit));
        }
        let converted = math.fend(&format!("({} * {}) to {}", self.number, self.unit.for_fend(), unit.for_fend()));
        match converted {
            Ok(number) if matches!(self.number, Number::Float(_)) => math.float(number.nearest()),
            Err(_) if !math.must_stop() => Err(self.misfit(unit)),
            other => other,
        }
    }

    /// The same, for adding or comparing, where a plain number is no angle.
    pub fn beside(&self, unit: &Unit, math: &Arithmetic) -> Result<Number, String> {
        if self.unit.is_plain() == unit.is_plain() { self.to(unit, math) } else { Err(self.misfit(unit)) }
    }

    fn misfit(&self, other: &Unit) -> String {
        let name = |unit: &Unit| if unit.is_plain() { "a plain number".into() } else { unit.to_string() };
        format!("The units do not fit: {} and {}. Check them, {PLAIN}", name(other), name(&self.unit))
    }
}
