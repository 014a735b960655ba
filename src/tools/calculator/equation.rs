//! `2x + 15 = 65`. A model that sets up an equation often cannot turn it into a sum, and sends it again and again.

use super::evaluate::{Value, evaluate};
use super::number::{Arithmetic, Number};
use super::{doubts, notation, spelling};

const UNKNOWNS: [char; 3] = ['x', 'y', 'n'];
/// Two values fix a line, and these show whether the equation keeps to it.
const PROBES: [i64; 3] = [3, -1_000_003, 1_000_003];

/// The unknown of a linear equation, and its value.
pub fn solve(written: &str, math: &Arithmetic) -> Option<(char, Number)> {
    let text = spelling::plain(written).ok()?;
    let (left, right) = text.split_once('=')?;
    let unknown =
        UNKNOWNS.into_iter().find(|letter| [left, right].iter().any(|side| with(side, *letter, 0) != *side))?;
    let gap = |value| {
        let [left, right] = [left, right].map(|side| plain_number(&with(side, unknown, value), math));
        math.apply(&left?, '-', &right?).ok()
    };

    let start = gap(0)?;
    let slope = math.apply(&gap(1)?, '-', &start).ok()?;
    for value in PROBES {
        let rise = math.apply(&slope, '*', &Number::whole(value)).ok()?;
        if gap(value)? != math.apply(&start, '+', &rise).ok()? {
            return None;
        }
    }
    Some((unknown, math.apply(&start.negated(), '/', &slope).ok()?))
}

/// `side` with `value` wherever `letter` stands for a number. In `3 x 4` and `max` it does not.
fn with(side: &str, letter: char, value: i64) -> String {
    let is_sign = |c: char| "+-*/^()".contains(c);
    let mut filled = side.to_string();
    for (at, _) in side.rmatch_indices(letter) {
        let (before, after) = (&side[..at], side[at + 1..].trim_start());
        let opens = before.ends_with(|c: char| c.is_ascii_digit())
            || before.trim_end().chars().next_back().is_none_or(|c| is_sign(c) && (c != ')' || before.ends_with(c)));
        if opens && after.chars().next().is_none_or(|c| is_sign(c) && c != '(') {
            filled.replace_range(at..=at, &format!("({value})"));
        }
    }
    filled
}

fn plain_number(side: &str, math: &Arithmetic) -> Option<Number> {
    let tokens = notation::tokens(side).ok()?;
    doubts::refuse(&tokens, math).ok()?;
    match evaluate(&tokens, math).ok()? {
        Value::Amount(amount) if amount.unit.is_plain() => Some(amount.number),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::tools::calculator::tests::calculate;

    #[test]
    fn solves_what_is_linear_and_guesses_nothing() {
        for (equation, root) in [
            ("7x = 91,000", "x = 13000"),
            ("x + x + 4 = 3(x - 2)", "x = 10"),
            ("100 = y * 0.8", "y = 125"),
            ("n / 3 ＝ max(1, 2) - n", "n = 1.5"),
            ("x = 3 x 4", "x = 12"),
        ] {
            assert_eq!(calculate(equation), root, "{equation}");
        }
        for other in
            ["x^2 = 9", "abs(x) = 5", "x = x", "x + y = 3", "3 x 4 = 12", "3 x -4 = 12", "2x = 4 = 8", "x = 5 km"]
        {
            assert!(calculate(other).starts_with("Error: "), "{other}: {}", calculate(other));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded() })]
        #[test]
        fn finds_the_root_that_was_put_in(a in 1..500i64, b in 0..500i64, x in -500..500i64) {
            prop_assert_eq!(calculate(&format!("{a}x + {b} = {}", a * x + b)), format!("x = {x}"));
        }
    }
}
