//! Works the tokens out. Each function reads one level of precedence, from the loosest to the tightest.

use chrono::NaiveDate;

use super::notation::Token::{self, Constant, Date, Digits, Open, Scale, Sign};
use super::number::{Arithmetic, Number};
use super::units::{Quantity, Unit};
use super::{dates, functions};

const DEEPEST: usize = 50;
const INCOMPLETE: &str =
    "The expression is incomplete. Write it with a number on both sides of each sign, such as 12 * (3 + 4).";
const NO_SIGN: &str =
    "Two numbers have no sign between them. Write numbers without spaces, and a sign between each two.";

pub enum Value {
    Amount(Quantity),
    Day(NaiveDate),
}

impl Value {
    fn amount(self) -> Result<Quantity, String> {
        match self {
            Self::Amount(amount) => Ok(amount),
            Self::Day(date) => Err(format!("{date} looks like a date. {}", dates::HOW)),
        }
    }
}

pub fn evaluate(tokens: &[Token], math: &Arithmetic) -> Result<Value, String> {
    // The power alone may have more digits than there is time for.
    if let [a @ Digits(_), Sign("^"), b @ Digits(_), Sign("mod"), m @ Digits(_)] = tokens {
        let call = [Open("pow".into()), a.clone(), Sign(","), b.clone(), Sign(","), m.clone(), Sign(")")];
        if let Ok(value) = evaluate(&call, math) {
            return Ok(value);
        }
    }
    let mut reader = Reader { tokens, at: 0, depth: 0, math };
    let value = reader.conversion()?;
    reader.refuse_rest()?;
    match value {
        Value::Day(_) if tokens.len() == 1 => value.amount().map(Value::Amount),
        Value::Amount(amount) => amount.unit.refuse_mixed(math).map(|_| Value::Amount(amount)),
        day => Ok(day),
    }
}

fn plain(number: Number) -> Quantity {
    Quantity { number, unit: Unit::default() }
}

fn negated(value: Quantity) -> Quantity {
    Quantity { number: value.number.negated(), ..value }
}

struct Reader<'a> {
    tokens: &'a [Token],
    at: usize,
    depth: usize,
    math: &'a Arithmetic<'a>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a [Token] {
        &self.tokens[self.at..]
    }

    /// Steps over the next token, if it is one of `signs`.
    fn take(&mut self, signs: &[&str]) -> Option<&'static str> {
        let [Sign(sign), ..] = self.rest() else { return None };
        signs.contains(sign).then_some(*sign).inspect(|_| self.at += 1)
    }

    fn refuse_rest(&self) -> Result<(), String> {
        Err(match self.rest() {
            [] => return Ok(()),
            [Digits(_) | Date(_), ..] => NO_SIGN,
            [Sign(","), ..] => {
                "A comma must be followed by three digits. Write decimals with a point, and one expression at a time."
            }
            _ => INCOMPLETE,
        }
        .into())
    }

    fn conversion(&mut self) -> Result<Value, String> {
        let value = self.sum()?;
        if self.take(&["to"]).is_none() {
            return Ok(value);
        }
        let (amount, unit) = (value.amount()?, self.unit()?);
        if unit.is_plain() {
            return Err("A unit must follow `to`, as in 5 km to miles.".into());
        }
        Ok(Value::Amount(Quantity { number: amount.to(&unit, self.math)?, unit }))
    }

    fn sum(&mut self) -> Result<Value, String> {
        let mut left = self.term()?;
        while let Some(sign) = self.take(&["+", "-"]) {
            let right = self.term()?;
            left = match (left, right) {
                (Value::Day(later), Value::Day(earlier)) if sign == "-" => Value::Amount(Quantity {
                    number: Number::whole((later - earlier).num_days()),
                    unit: Unit::of("days"),
                }),
                (left, right) => {
                    let right = right.amount()?;
                    let right = if sign == "-" { negated(right) } else { right };
                    match left {
                        Value::Day(date) => Value::Day(dates::after(date, &right, self.math)?),
                        Value::Amount(left) => Value::Amount(self.add(left, &right)?),
                    }
                }
            };
        }
        Ok(left)
    }

    fn add(&self, left: Quantity, right: &Quantity) -> Result<Quantity, String> {
        // Counting both ends, as in `2026-12-25 - 2026-01-01 + 1`, adds a plain number to days.
        let is_count = left.unit == Unit::of("days") && right.unit.is_plain();
        let right = if is_count { right.number.clone() } else { right.beside(&left.unit, self.math)? };
        Ok(Quantity { number: self.math.apply(&left.number, '+', &right)?, ..left })
    }

    fn term(&mut self) -> Result<Value, String> {
        match self.rest() {
            [Date(date), Sign("*" | "/" | "mod" | "^"), ..] => Value::Day(*date).amount().map(Value::Amount),
            [Date(date), ..] => {
                self.at += 1;
                Ok(Value::Day(*date))
            }
            [Open(name), Date(date), Sign(")"), ..] if name.is_empty() => {
                self.at += 3;
                Ok(Value::Day(*date))
            }
            _ => self.product().map(Value::Amount),
        }
    }

    fn product(&mut self) -> Result<Quantity, String> {
        let mut left = self.measured()?;
        while let Some(sign) = self.take(&["*", "of", "/", "mod"]) {
            let right = self.measured()?;
            let (sign, right, unit) = match sign {
                "mod" if right.unit.is_plain() => ('%', right.number, left.unit),
                "mod" => ('%', right.beside(&left.unit, self.math)?, left.unit),
                "/" => ('/', right.number, left.unit.times(&right.unit, -1)),
                _ => ('*', right.number, left.unit.times(&right.unit, 1)),
            };
            left = Quantity { number: self.math.apply(&left.number, sign, &right)?, unit };
        }
        Ok(left)
    }

    /// A number with its unit. Parts side by side are added, as in `5 feet 10 inches`.
    fn measured(&mut self) -> Result<Quantity, String> {
        let is_negative = self.take(&["-"]).is_some();
        let (first, unit) = (self.power()?, self.unit()?);
        // `(2 km + 3 km) km` only says the unit again.
        let power = i32::from(first.unit != unit);
        let mut total = Quantity { unit: first.unit.times(&unit, power), number: first.number };
        while !unit.is_plain() && matches!(self.rest(), [Digits(_), Token::Unit(_), ..]) {
            let part = Quantity { number: self.scaled()?.number, unit: self.unit()? };
            total = self.add(total, &part)?;
        }
        Ok(if is_negative { negated(total) } else { total })
    }

    /// `km`, `m^2`, `km/h`, `/hour` or nothing.
    fn unit(&mut self) -> Result<Unit, String> {
        let mut unit = Unit::default();
        loop {
            let (name, sign, length) = match self.rest() {
                [Token::Unit(name), ..] if unit.is_plain() => (name, 1, 1),
                [Sign("/"), Token::Unit(name), ..] => (name, -1, 2),
                _ => return Ok(unit),
            };
            self.at += length;
            let power = match self.rest() {
                [Sign("^"), Digits(power), ..] => {
                    power.parse::<u8>().map_err(|_| INCOMPLETE).inspect(|_| self.at += 2)?
                }
                _ => 1,
            };
            unit = unit.times(&Unit::of(name), sign * i32::from(power));
        }
    }

    /// Brackets, signs and powers all nest through here.
    fn power(&mut self) -> Result<Quantity, String> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err("The expression is nested too deeply. Calculate it in parts.".into());
        }
        let mut value = match self.take(&["+", "-"]) {
            Some("-") => negated(self.power()?),
            Some(_) => self.power()?,
            None => self.suffixed()?,
        };
        if self.take(&["^"]).is_some() {
            let exponent = self.power()?.beside(&Unit::default(), self.math)?;
            if !value.unit.is_plain() && exponent.nearest().fract() != 0.0 {
                return Err("Leave out the units to take a root.".into());
            }
            let unit = Unit::default().times(&value.unit, exponent.nearest() as i32);
            value = Quantity { number: self.math.power(&value.number, &exponent)?, unit };
        }
        self.depth -= 1;
        Ok(value)
    }

    fn suffixed(&mut self) -> Result<Quantity, String> {
        let mut value = match self.take(&["√"]) {
            Some(_) => functions::call("sqrt", &[self.scaled()?], self.math)?,
            None => self.scaled()?,
        };
        while let Some(sign) = self.take(&["!", "%"]) {
            value = match sign {
                "!" => functions::call("factorial", &[value], self.math)?,
                _ => Quantity { number: self.math.apply(&value.number, '/', &Number::whole(100))?, ..value },
            };
        }
        Ok(value)
    }

    /// `1.5 million` or `3万亿`. Smaller parts are added, as in `1亿2000万`.
    fn scaled(&mut self) -> Result<Quantity, String> {
        let (mut total, mut above) = (plain(Number::whole(0)), None);
        loop {
            let (mut part, mut scale) = (self.single()?, 1.0);
            while let [Scale(_, factor), ..] = self.rest() {
                self.at += 1;
                part.number = self.math.apply(&part.number, '*', &Number::whole(*factor))?;
                scale *= *factor as f64;
            }
            total = match above {
                None => part,
                Some(above) if part.number.nearest() < above => self.add(total, &part)?,
                Some(_) => return Err("This number has two readings. Write it in digits alone.".into()),
            };
            if scale == 1.0 || !matches!(self.rest(), [Digits(_), Scale(..), ..]) {
                return Ok(total);
            }
            above = Some(scale);
        }
    }

    fn single(&mut self) -> Result<Quantity, String> {
        let first = self.rest().first().ok_or(INCOMPLETE)?;
        self.at += 1;
        match first {
            Digits(digits) => self.math.read(digits).map(plain),
            Constant("pi") => Ok(plain(Number::Float(std::f64::consts::PI))),
            Constant(_) => Ok(plain(Number::Float(std::f64::consts::E))),
            Date(date) => Value::Day(*date).amount(),
            Token::Unit(name) | Scale(name, _) => Err(format!("`{name}` has no number before it. Add the number.")),
            Open(name) => {
                let mut values = vec![self.conversion()?.amount()?];
                while !name.is_empty() && self.take(&[","]).is_some() {
                    values.push(self.conversion()?.amount()?);
                }
                if self.take(&[")"]).is_none() {
                    self.refuse_rest()?;
                    return Err("A bracket is not closed. Add the missing `)`.".into());
                }
                if name.is_empty() { Ok(values.remove(0)) } else { functions::call(name, &values, self.math) }
            }
            Sign(_) => Err(INCOMPLETE.into()),
        }
    }
}
