use proptest::prelude::*;

use super::*;

pub fn calculate(expression: &str) -> String {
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
        ("sqrt(1,522,756)", "1234"),
        ("Math.sqrt(16) + √9 + √(1 + 3)", "9"),
        ("（１２＋３）＊２＝", "30"),
        ("$12.50 * 4 = ?", "50"),
        ("round(2.345678, 2)", "2.35"),
        ("sin(30°)", "0.5"),
        ("sin(pi)", "0"),
        ("sum([100, 200, 300])", "600"),
        ("$2m / $50k", "40"),
        ("2x3x4", "24"),
        ("7 mod (1,500 - 1,496)", "3"),
        ("10 + 7 mod 4 * 2", "16"),
        ("sqrt(4)^3", "8"),
        ("2^0.1234", "1.08929899128"),
        ("200000 * 0.005 / (1 - 1.005^-360)", "1199.10105031"),
        ("max(100,200) * pow(2, 3)", "1600"),
        (
            "ceil(100*1.1) + floor(19.99*100) + floor(log(1000,10))",
            "2112",
        ),
        ("0.3 % 0.1", "0"),
        ("round(1.005, 2)", "1.01"),
        ("200 * 15% -10", "20"),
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
        assert!(
            observation.ends_with(&format!(" = {number}")),
            "{expression}: {observation}"
        );
    }
}

#[track_caller]
fn gives(cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .map(|(expression, number)| (calculate(expression), format!(" = {number}"), expression));
    let wrong: Vec<_> = wrong
        .filter(|(said, right, _)| !said.ends_with(right))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn whole_numbers_and_fractions_lose_no_digit() {
    gives(&[
        ("7^222 mod 13", "12"),
        ("(7**222) % 13 + 0", "12"),
        ("123456789 * 987654321", "121932631112635269"),
        ("2^64 + 1 - 2^64", "1"),
        ("25!", "15511210043330985984000000"),
        ("1000! / 998!", "999000"),
        ("floor(10^30 / 7)", "142857142857142857142857142857"),
        ("floor(-7/2)", "-4"),
        ("sqrt(15241578750190521)", "123456789"),
        ("cbrt(-27)", "-3"),
        ("1/3 + 1/4 as a fraction", "7/12"),
        ("(1/3 + 1/6) * 10^20", "50000000000000000000"),
        ("123456789.123 * 987654321.987", "121932631355968601.347401"),
        ("round(1250, -2)", "1300"),
        ("1000 * (1 + 0.05/365)^(365*30)", "4481.22868852"),
        ("(1 + 1/10^12)^(10^12)", "2.71828182846"),
        ("0x10", "16"),
        ("0xFF + 0b101 + 0o17", "275"),
        ("1920x1080", "2073600"),
        ("gcd(120,180)", "60"),
        ("LCM(4, 6)", "12"),
        ("math.lcm(4, 6, 10)", "60"),
        ("gcd(0, -5)", "5"),
        ("comb(100, 50)", "100891344545564193334812497256"),
        ("comb(10^6, 2)", "499999500000"),
        ("comb(3, 5)", "0"),
        ("comb(5,2) + perm(5,2)", "30"),
    ]);
}

#[test]
fn reads_scales_units_and_dates() {
    gives(&[
        ("3万", "30000"),
        ("6万/3万", "2"),
        ("1亿2000万 + 3万5千", "120035000"),
        ("3.5万亿元 / 14亿", "2500"),
        ("1.5 million", "1500000"),
        ("$3 Billion / 1.5 million", "2000"),
        ("2 dozen + 5k", "5024"),
        ("sin(30 degrees) + cos(60度)", "1"),
        ("cos(90°)", "0"),
        ("asin(0.5) in degrees", "30"),
        ("180° to radians", "3.14159265359"),
        ("5 km to miles", "3.10685596119"),
        ("70 kg in lbs", "154.323583529"),
        ("12 in in cm", "30.48"),
        ("5 ft 10 in to cm", "177.8"),
        ("100°F to °C", "37.7777777778"),
        ("-40 C to F", "-40"),
        ("0 celsius to kelvin", "273.15"),
        ("60 mph to km/h", "96.56064"),
        ("2 m² to square feet", "21.5278208334"),
        ("3公里 to 米", "3000"),
        ("1公顷 to 亩", "15"),
        ("1 GiB to MB", "1073.741824"),
        ("10^3 m to km", "1"),
        ("round(5 km to miles, 1)", "3.1"),
        ("2 hours + 30 minutes", "2.5"),
        ("8 hours/day * 5 days", "40"),
        ("5 days * 8 hours/day", "40"),
        ("8 hours/day * 5", "40"),
        ("8 hours/day * 2 weeks", "112"),
        ("40 hours / 8 hours/day", "5"),
        ("$15/hour * 8 hours/day * 5 days", "600"),
        ("60 km/h * 30 min", "30"),
        ("10 N * 5 m to J", "50"),
        ("3 hours * 60 minutes per hour", "180"),
        ("$15/hour * 8 hours", "120"),
        ("60 km/h * 30 min to km", "30"),
        ("19.4°C - 12°C", "7.4"),
        ("2 years to days", "730"),
        ("2026-12-25-2026-01-01", "358"),
        ("2024/03/01 - 2024/02/01 + 1", "30"),
        ("2026-3-1 - 2026-1-1", "59"),
        ("days between 2026-01-01 and 2026-12-25", "358"),
        ("2026年1月1日到2026年12月25日", "358"),
        ("(2026-01-15 - 2026-01-01) to weeks", "2"),
        ("2026-01-01 + 100 days", "2026-04-11"),
        ("2024-03-31 - 1 month", "2024-02-29"),
        ("convert 300 K to C", "26.85"),
        ("0°C in K", "273.15"),
        ("1 acre to m2", "4046.8564224"),
        ("1000/10/5", "20"),
        ("5000-20-30", "4950"),
    ]);
}

#[test]
fn fend_knows_every_unit() {
    let kinds = [
        "m", "m^2", "l", "kg", "s", "K", "degrees", "m/s", "J", "W", "N", "Pa", "bits",
    ];
    for names in units::UNITS.split(';') {
        let name = names.split_whitespace().next().unwrap();
        assert!(
            names
                .split_whitespace()
                .all(|other| units::named(other) == Some(name)),
            "{names}"
        );
        let converts =
            |kind: &&str| !calculate(&format!("1 {name} to {kind}")).starts_with("Error");
        assert!(kinds.iter().any(converts), "{name}");
    }
}

#[test]
fn nothing_else_that_fend_reads_gets_a_number() {
    for text in [
        "2d6",
        "5 points",
        "3 score",
        "100 / days",
        "180 - 30°",
        "2000-10-5",
        "2024-03",
        "sin(10^30)",
        "x: x",
        "2 i",
        "5 M",
        "2x + 3",
        "2x-3",
        "5 & 3",
        "1 # 2",
        "5'10",
        "@1",
    ] {
        assert!(
            calculate(text).starts_with("Error: "),
            "{text}: {}",
            calculate(text)
        );
    }
}

#[test]
fn named_steps_show_each_value() {
    for (steps, observation) in [
        ("price = 43; price * 37", "price = 43; price * 37 = 1591"),
        ("Surface area = 6 * 7", "Surface_area = 42"),
        (
            "2031 sales = 1,200; 2030_sales = 800; 2031 sales / 2030_sales",
            "_2031_sales = 1200; _2030_sales = 800; _2031_sales / _2030_sales = 1.5",
        ),
        (
            "Al's pay per day = 9\npay in 5 days = 5 * Al's pay per day",
            "Als_pay_per_day = 9; pay_in_5_days = 45",
        ),
        ("2 times x = 10", "x = 5"),
        (
            "cost = 2; old cost = 3; old cost of tea = 5; cost * old cost * old cost of tea",
            "cost = 2; old_cost = 3; old_cost_of_tea = 5; cost * old_cost * old_cost_of_tea = 30",
        ),
        (
            "a = 2*3\nb = a + 4\ntotal = a * b",
            "a = 6; b = 10; total = 60",
        ),
        ("单价 = 43；单价 * 37", "单价 = 43; 单价 * 37 = 1591"),
        (
            "third = 1/3; third * 3",
            "third = 0.333333333333; third * 3 = 1",
        ),
        (
            "hours = 8; pay = 120; pay / hours",
            "hours = 8; pay = 120; pay/hours = 15",
        ),
        ("n = 1; n = n + 1; 3n", "n = 1; n = 2; 3 * n = 6"),
        ("d = 5 km; d to m", "d in km = 5; d to m = 5000"),
        ("2x = 10; x + 1", "x = 5; x + 1 = 6"),
    ] {
        assert_eq!(calculate(steps), observation);
    }
    // As names, these would confirm a wrong claim.
    for claim in ["2 times 3 = 7", "1 mile = 2 km", "17 mod 5 = 3"] {
        assert!(
            calculate(claim).starts_with("Error: The left of"),
            "{claim}"
        );
    }
    assert!(calculate("a = 1; a + b").starts_with("Error: `b` is not a number."));
}

#[test]
fn both_readings_are_shown_and_each_can_be_sent() {
    for (expression, first, second) in [
        ("mean(45,000,52,500)", "48750", "15184"),
        ("mean(100,200, 300)", "50250", "200"),
        ("100/2π", "15.9154943092", "157.079632679"),
        ("40075 km / 2π", "6378.13434441", "62949.6627963"),
        ("6/2(1+2)", "1", "9"),
        ("200 + 10%", "220", "200.1"),
        ("200 - 10 %", "180", "199.9"),
        ("price = 200; price + 10%", "220", "200.1"),
        ("100 / 20% of 50", "10", "25000"),
        ("15% 200", "30", "15"),
        ("17 % -5", "-4.83", "-3"),
        ("1/2 million", "500000", "0.0000005"),
        ("2m / 50k", "40", "0.00004"),
        ("2000 Calories to kJ", "8368", "8.368"),
        ("03/04/2026 - 01/01/2026", "62", "92"),
    ] {
        let refusal = calculate(expression);
        let parts: Vec<_> = refusal.split('`').collect();
        assert_eq!(parts[0], "Error: This has two readings: ", "{expression}");
        gives(&[(parts[1], first), (parts[3], second)]);
    }
}

#[test]
fn solves_only_linear_equations() {
    for (equation, root) in [
        ("7x = 91,000", "x = 13000"),
        ("x + x + 4 = 3(x - 2)", "x = 10"),
        ("100 = y * 0.8", "y = 125"),
        ("n / 3 ＝ max(1, 2) - n", "n = 1.5"),
        ("x = 2x - 5", "x = 5"),
    ] {
        assert_eq!(calculate(equation), root, "{equation}");
    }
    for other in [
        "x^2 = 9",
        "abs(x) = 5",
        "x = x",
        "x + y = 3",
        "3 x 4 = 12",
        "3 x -4 = 12",
        "2x = 4 = 8",
    ] {
        assert!(
            calculate(other).starts_with("Error: "),
            "{other}: {}",
            calculate(other)
        );
    }
}

#[test]
fn what_is_too_large_is_refused() {
    let deep = format!("{}1{}", "(".repeat(900), ")".repeat(900));
    let squares = format!("a = 9^999{}", "; a = a * a".repeat(30));
    let powers = [
        "9^9^9",
        "0.5^100000",
        "9^9999 * 9^9999",
        "((((1 km)^9)^9)^9)^9 to m",
        &squares,
    ];
    for text in ["1e999999999", "99999999!", &deep, &"-".repeat(1999)]
        .iter()
        .chain(&powers)
    {
        assert!(
            calculate(text).contains("too "),
            "{text}: {}",
            calculate(text)
        );
    }
}

#[test]
fn the_longest_steps_fit_on_the_stack() {
    gives(&[
        (&format!("{}1{}", "(".repeat(149), ")".repeat(149)), "1"),
        (&format!("{}1{}", "1+(".repeat(74), ")".repeat(74)), "75"),
        (&format!("{}1", "1+".repeat(149)), "150"),
        (&format!("{}1", "1/".repeat(149)), "1"),
        (&format!("0{}", "-2*3*4/8".repeat(37)), "-111"),
        (&format!("1-{}1", "2*".repeat(20)), "-1048575"),
        (&format!("{}1", "1^".repeat(149)), "1"),
        (&format!("{}1", "-".repeat(299)), "-1"),
    ]);
}

#[test]
fn cancelling_stops_fend() {
    let cancel = crate::Cancel::default();
    cancel.cancel();
    assert_eq!(
        fend::Fend::new(&cancel)
            .evaluate("9^9^9", &[])
            .err()
            .as_deref(),
        Some("Cancelled.")
    );
}

#[test]
fn says_what_a_bare_number_would_hide() {
    let expressions = [
        "17% of $8,450",
        "2π(3 + 4)²",
        "1000!",
        "-1 / 3^1000",
        "90 minutes / 60",
        "e^40 + 1 - e^40",
        "2026-12-25-2026-01-01",
        "120 km / 1.5 h",
        "1万 gallons to l",
        "2 years to days",
        "log(100)",
        "1/(1/0)",
        "5 % 0",
        "sqrt(-1)",
        "9^99999",
        "2.5!",
        "200 + 10%",
        "1,5 * 2",
        "height * 2",
        "2 3",
        "(1 + 2",
        "2 = 2",
        "2026-01-31",
        "2026-02-30 - 2026-01-01",
        "12/25/2026 - 01/01/2026",
        "Dec 25 - Jan 1",
        "14:30 - 9:15",
        "25° * 9 / 5 + 32",
        "5 apples + 3 apples",
        "3万5",
        "100 USD to EUR",
        "5 kg to km",
        "2 weeks * 7 days",
        "2 hours * 60 + 30 minutes",
        "三万 * 2",
        "30 to radians",
        "1/2 hour + 1/2 day",
        "(30°C - 20°C) to °F",
        "100 / 20% of 50",
    ];
    insta::assert_snapshot!(expressions.map(calculate).join("\n"));
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn any_input_gives_a_plain_number_or_an_error(text in "([0-9.,+*/^%!()√π²° -]|e|of|log|max|sqrt|好|万|km|to|gcd|x|=|;){1,14}") {
        let observation = calculate(&text);
        let last = observation.rsplit(' ').next().unwrap();
        prop_assert!(observation.starts_with("Error: ") || last.chars().all(|c| "-.e0123456789".contains(c)), "{observation}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded() })]
    #[test]
    fn whole_numbers_are_exact(a: i64, b: i64, c in 1..i64::MAX) {
        let product = i128::from(a) * i128::from(b);
        gives(&[
            (&format!("{a} × {b} + {c}"), &(product + i128::from(c)).to_string()),
            (&format!("{a} × {b} mod {c}"), &product.rem_euclid(c.into()).to_string()),
            (&format!("floor({a} × {b} / {c})"), &product.div_euclid(c.into()).to_string()),
        ]);
    }
}
