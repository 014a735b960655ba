//! The web tools' worked examples, one for each shape of task. Everything in them is made up.

use crate::tools::Example;

/// Which guards shape a search's observation, since an example must look like the real thing.
pub struct Style {
    pub handles: bool,
    pub passages: bool,
}

impl Style {
    /// With handles the model never copies a URL, so the examples save those tokens.
    fn hit(&self, title: &str, snippet: &str) -> String {
        if self.handles { format!("[1] {title}: {snippet}") } else { format!("{title}: {snippet} ({})", url(title)) }
    }

    /// Adds a search whose page says `more` than its snippet. Without passages, that takes a second step.
    fn look_up(&self, example: Example, thought: &str, [title, snippet, more]: [&str; 3]) -> Example {
        let hit = self.hit(title, snippet);
        if self.passages {
            return example.step(thought, "Search", title, &format!("{hit}\n  {more}"));
        }
        let (link, page) = (if self.handles { "1".into() } else { url(title) }, format!("{snippet} {more}"));
        example.step(thought, "Search", title, &hit).step(
            "It says that there is more. Next I need the page.",
            "ReadWeb",
            &link,
            &page,
        )
    }

    /// The wording is chosen with care, and docs/guards.md says why. Measure any change with `thinkloop eval`.
    pub fn search(&self) -> Vec<Example> {
        let mill = ["Aldwick Mill", "Aldwick Mill is a windmill.", "It has four sails. Nina Farrow restored it."];
        let one_fact = self
            .look_up(Example::new("Who restored Aldwick Mill?"), "It asks for the restorer of Aldwick Mill.", mill)
            .finish("It says that Nina Farrow restored it.", "Nina Farrow restored Aldwick Mill.");

        let school = ["Quarry School", "Quarry School is a primary school.", "It has a large garden."];
        let missing = self
            .look_up(
                Example::new("What is the motto of Quarry School?"),
                "It asks for the motto of Quarry School.",
                school,
            )
            .finish(
                "It says that it is a primary school, and gives no motto.",
                "I could not find the motto of Quarry School.",
            );

        let club = self.hit("Harbour Rovers", "Harbour Rovers, coached by Ivo Brandt, has 40 players.");
        let coach = self.hit("Ivo Brandt", "Ivo Brandt studied at Lowfield College.");
        let two_hops = Example::new("Where did the coach of Harbour Rovers study?")
            .step("It asks about a coach. First I need the coach of Harbour Rovers.", "Search", "Harbour Rovers", &club)
            .step(
                "It says that Harbour Rovers is coached by Ivo Brandt. Next I need Ivo Brandt.",
                "Search",
                "Ivo Brandt",
                &coach,
            )
            .finish("It says that Ivo Brandt studied at Lowfield College.", "Ivo Brandt studied at Lowfield College.");

        let older = self.hit("Tarn Bell", "The Tarn Bell was cast in 1738.");
        let newer = self.hit("Moss Bell", "The Moss Bell was cast in 1905.");
        let two_numbers = Example::new("How much older is the Tarn Bell than the Moss Bell?")
            .step("It asks for a difference. First I need the Tarn Bell.", "Search", "Tarn Bell", &older)
            .step("It says that the Tarn Bell is from 1738. Next I need the Moss Bell.", "Search", "Moss Bell", &newer)
            .step(
                "It says that the Moss Bell is from 1905. I have 1738 and 1905. Next I subtract.",
                "Calculator",
                "1905-1738",
                "1905-1738 = 167",
            )
            .finish("It comes to 167.", "The Tarn Bell is 167 years older.");

        let park = self.hit("Fenn Park", "Fenn Park is a garden in Graz. It has 30 benches.");
        let graz = "Graz, Austria now: temperature 16.3 °C, humidity 58%";
        let two_tools = Example::new("How damp is it where Fenn Park is?")
            .step("It asks about Fenn Park. First I need its city.", "Search", "Fenn Park", &park)
            .step("It says that Fenn Park is in Graz. Next I need the humidity in Graz.", "GetWeather", "Graz", graz)
            .finish("It says that the humidity is 58%.", "The humidity in Graz is 58%.");

        let no_tool =
            Example::new("Hi! What do bees make?").finish("It asks for common knowledge.", "Bees make honey.");
        vec![no_tool, missing, one_fact, two_hops, two_tools, two_numbers]
    }
}

fn url(title: &str) -> String {
    format!("https://example.org/{}", title.to_lowercase().replace(' ', "-"))
}

pub fn weather() -> Vec<Example> {
    let report = "Turin, Italy now: temperature 11.5 °C, humidity 70%";
    let example = Example::new("Is it chilly in Turin? I need the temperature.")
        .step("It asks for the weather in Turin.", "GetWeather", "Turin", report)
        .finish("It says that the temperature is 11.5 °C.", "It is 11.5 °C in Turin.");
    let (porto, bern) = ("Porto, Portugal now: wind 17 km/h", "Bern, Switzerland now: wind 9 km/h");
    let two_cities = Example::new("How much windier is Porto than Bern?")
        .step("It asks for a difference. First I need the wind speed in Porto.", "GetWeather", "Porto", porto)
        .step("It says that Porto has 17 km/h. Next I need Bern.", "GetWeather", "Bern", bern)
        .step("It says that Bern has 9 km/h. I have 17 and 9. Next I subtract.", "Calculator", "17-9", "17-9 = 8")
        .finish("It comes to 8.", "Porto is 8 km/h windier.");
    vec![two_cities, example]
}
