//! The worked examples that the bundled tools offer; ReadWeb and the clock have none.
//! A small model learns more from these than from a page of rules.
//!
//! They follow the system prompt as if they were the chat so far, in the order of their numbers.
//! Everything in them is made up. Each step is a thought, a tool, its input, and what the tool says.

use super::Example;

pub fn weather() -> Vec<Example> {
    let chinese = Example::new("都灵现在冷吗？")
        .step("需要查都灵的天气。", "GetWeather", "都灵", "Turin, Italy now: temperature 11.5 °C, fog")
        .finish("气温是11.5 °C。", "都灵现在11.5 °C，有点冷。");
    vec![chinese.number(1).only_in_react()]
}

pub fn search() -> Vec<Example> {
    let no_tool = Example::new("Hi! What do bees make?").finish("Everybody knows this.", "Bees make honey.");

    // The first result only tells what to look for next.
    let two_hops = Example::new("Where did the coach of Harbour Rovers study?")
        .step("I need the coach first.", "Search", "Harbour Rovers coach", "[1] Harbour Rovers: Ivo Brandt coaches it.")
        .step("The coach is Ivo Brandt.", "Search", "Ivo Brandt study", "[1] Ivo Brandt: He read law at Yale.")
        .finish("He read law at Yale.", "Ivo Brandt studied at Yale.");

    let comparison = Example::new("Which is older, Moss Bell or Tarn Bell?")
        .step("I need both.", "Search", "Moss Bell", "[1] Moss Bell: It was cast in 1905.")
        .step("Now the other.", "Search", "Tarn Bell", "[1] Tarn Bell: It dates from 1738.")
        .finish("Moss Bell: 1905. Tarn Bell: 1738, which is earlier.", "Tarn Bell is older.");

    let chinese = Example::new("青岚桥是哪一年建成的？")
        .step("需要查青岚桥。", "Search", "青岚桥 建成", "[1] 青岚桥: 1953年动工，1957年通车。")
        .finish("1957年通车。", "青岚桥于1957年建成。");

    vec![no_tool.number(2), two_hops.number(3).only_in_react(), comparison.number(4).only_in_react(), chinese.number(5)]
}

pub fn calculator() -> Vec<Example> {
    // The thought is long on purpose: a model that is rushed into one expression gets it wrong.
    let thought = "Step by step. She buys 4*6=24. She loses 24/3=8. So 24-8=16 are left.";
    let word_problem =
        Example::new("Mia buys 4 boxes of 6 pens and loses a third. At $7 each, what are the rest worth?")
            .step(thought, "Calculator", "16*7", "16 * 7 = 112")
            .finish("That is what was asked.", "They are worth $112.");
    vec![word_problem.number(6)]
}
