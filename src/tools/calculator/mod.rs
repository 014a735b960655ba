//! Arithmetic, which a model gets wrong with confidence.

mod evaluate;
mod notation;
mod output;

use super::{Args, Context, Example, Tool, ToolError};
use crate::{Spec, Type};

/// `Calculator`: evaluates an expression, in the many ways that models write one.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Calculator {}

impl Tool for Calculator {
    fn spec(&self) -> Spec {
        Spec::new("Calculator", "Does arithmetic on numbers.").required(
            "expression",
            Type::String,
            "such as 2 * (3 + 4) or sqrt(81)",
        )
    }

    fn run(&self, args: &Args, _: &mut Context) -> Result<String, ToolError> {
        let written = args.text("expression");
        let plain = notation::rewrite(written)?;
        let value = evaluate::evaluate(&plain)?;
        let mut notes = String::new();
        if plain.contains("log(") {
            notes += "Here log is base 10 unless a base is given; ln is the natural logarithm. ";
        }
        if ["sin(", "cos(", "tan("].iter().any(|name| plain.contains(name)) && !written.contains('°') {
            notes += "Angles are in radians. ";
        }
        let (note, sign) =
            if value.exact { ("", '=') } else { ("Approximate, because it is too large to be exact: ", '≈') };
        Ok(format!("{notes}{note}{} {sign} {value}", crate::text::shorten(&plain, 80)))
    }

    fn read_only(&self) -> bool {
        true
    }

    fn calculates(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let written = args.text("expression");
        notation::rewrite(written).unwrap_or_else(|_| crate::text::one_line(written))
    }

    fn examples(&self) -> Vec<Example> {
        super::examples::calculator()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn calculate(expression: &str) -> String {
        let tool = Calculator::default();
        let (cancel, mut report) = (Default::default(), |_: &crate::Event| {});
        let context = &mut Context::new("", &cancel, 500, &mut report);
        let result = Args::bind(&tool.spec(), expression).and_then(|args| tool.run(&args, context));
        result.unwrap_or_else(|error| format!("Error: {error}"))
    }

    #[test]
    fn takes_what_models_write() {
        for (expression, number) in [
            ("2**10", "1024"),
            ("-2^2", "-4"),
            ("2^-1", "0.5"),
            ("6 × 7 ÷ 2", "21"),
            ("3 x 4", "12"),
            ("2π", "6.28318530718"),
            ("4 pi", "12.5663706144"),
            ("4 * π * 6371²", "510064471.91"),
            ("2(3 + 4)(2)", "28"),
            ("1,000 + 1,234,567.5", "1235567.5"),
            ("17% of 8450", "1436.5"),
            ("8450 * 17%", "1436.5"),
            ("1000 * (1 + 5%)^2", "1102.5"),
            ("17 % 5", "2"),
            ("17%5", "2"),
            ("-7 mod 3", "2"),
            ("5!", "120"),
            ("(2 + 1)! * sqrt(4)!", "12"),
            ("2^3!", "64"),
            (".5 + 5.", "5.5"),
            ("1.5e3", "1500"),
            ("log(1,000)", "3"),
            ("log(8, 2)", "3"),
            ("math.log(math.e)", "1"),
            ("pow(2,10)", "1024"),
            ("max(1,200,300)", "300"),
            ("max(1,200, 300)", "1200"),
            ("sqrt(1,522,756)", "1234"),
            ("Math.sqrt(16) + √9 + √(1 + 3)", "9"),
            ("（１２＋３）＊２＝", "30"),
            ("$12.50 * 4 = ?", "50"),
            ("round(2.345678, 2)", "2.35"),
            ("sin(30°)", "0.5"),
            ("sin(pi)", "0"),
            ("sum([100,200,300])", "600"),
            ("max(100,200) * pow(2, 3)", "1600"),
            ("ceil(100*1.1) + floor(19.99*100) + floor(log(1000,10))", "2112"),
            ("0.3 % 0.1", "0"),
            ("round(1.005, 2)", "1.01"),
            ("200 * 15% -10", "20"),
            ("17 % -5 =", "-3"),
            ("15%(200)", "30"),
            ("0.1+0.2", "0.3"),
            ("1000.1 - 1000", "0.1"),
            ("0.1 + 0.2 - 0.3", "0"),
            ("1 / 3", "0.333333333333"),
            ("1 / 8e9", "0.000000000125"),
            ("99999999 * 9999999", "999999890000001"),
            ("9007199254740990 + 1", "9007199254740991"),
            ("123456789012.25 + 1", "123456789013.25"),
        ] {
            let observation = calculate(expression);
            assert!(observation.ends_with(&format!(" = {number}")), "{expression}: {observation}");
        }
    }

    #[test]
    fn says_what_a_bare_number_would_hide() {
        let expressions = [
            "pow(2,100)",
            "2^64 + 1 - 2^64",
            "log(100)",
            "1/(1/0)",
            "5 % 0",
            "sqrt(-1)",
            "9^999",
            "2.5!",
            "200 + 10%",
            "1,5 * 2",
            "height * 2",
            "2 3",
            "(1 + 2",
            "2 = 2",
            "2026-12-25 - 2026-01-01",
            "25° * 9 / 5",
            "100 / 20% of 50",
        ];
        insta::assert_snapshot!(expressions.map(calculate).join("\n"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_input_gives_a_plain_number_or_an_error(text in "([0-9.,+*/^%!()√π²° -]|e|of|log|max|sqrt|好){1,14}") {
            let observation = calculate(&text);
            let last = observation.rsplit(' ').next().unwrap();
            prop_assert!(observation.starts_with("Error: ") || last.chars().all(|c| "-.0123456789".contains(c)), "{observation}");
        }

        #[test]
        fn whole_numbers_are_exact(a in -9_999_999i64..9_999_999, b in 0i64..9_999_999, c in 0i64..999) {
            let expected = format!(" = {}", a * b + c);
            prop_assert!(calculate(&format!("{a} × {b} + {c}")).ends_with(&expected), "{}", expected);
        }
    }
}
