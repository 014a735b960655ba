//! The plain expression, built up piece by piece. It knows where the last operand began, for `5!` and `17%`.

/// Functions whose commas may part arguments, and not thousands.
pub const SEVERAL: &[&str] = &["pow", "max", "min", "atan2", "hypot", "sum", "mean", "log"];

#[derive(Default)]
pub struct Output {
    pub text: String,
    /// Where the operand that was just written starts, if that is what came last.
    last: Option<usize>,
    pub open: Vec<Bracket>,
    /// The function whose bracket comes next.
    function: String,
    /// Whether a `√` waits for its operand.
    root: bool,
}

pub struct Bracket {
    start: usize,
    pub is_call: bool,
    /// `max(1,200)` has two arguments. In `max(1,200, 5)` the writer parts them with a space.
    pub commas_part_arguments: bool,
}

impl Output {
    pub fn operand(&mut self, operand: &str) -> Result<(), String> {
        if self.last.is_some()
            && operand.starts_with(|c: char| c.is_ascii_digit())
            && self.text.ends_with(|c: char| c.is_ascii_digit())
        {
            return Err(
                "Two numbers have no sign between them. Write numbers without spaces, and a sign between each two."
                    .into(),
            );
        }
        self.multiply_if_adjacent();
        self.last = Some(self.text.len());
        self.text += operand;
        if std::mem::take(&mut self.root) { self.wrap("sqrt(", ")") } else { Ok(()) }
    }

    pub fn word(&mut self, word: &str, called: bool) -> Result<(), String> {
        match word {
            "x" | "times" | "of" if self.last.is_some() => self.operator("*"),
            "mod" if self.last.is_some() => self.operator("%"),
            "percent" => self.percent("")?,
            "pi" | "e" => self.operand(word)?,
            _ if called => self.function = word.into(),
            _ => return Err(not_a_number(word)),
        }
        Ok(())
    }

    pub fn root(&mut self) {
        self.multiply_if_adjacent();
        self.root = true;
    }

    pub fn open(&mut self, after: &str) {
        self.multiply_if_adjacent();
        let function = if std::mem::take(&mut self.root) { "sqrt".into() } else { std::mem::take(&mut self.function) };
        let spaced = after.split(')').next().is_some_and(|arguments| arguments.contains(", "));
        let commas_part_arguments = SEVERAL.contains(&&*function) && !spaced;
        self.open.push(Bracket { start: self.text.len(), is_call: !function.is_empty(), commas_part_arguments });
        self.text += &(function + "(");
    }

    pub fn close(&mut self) -> Result<(), String> {
        self.last = Some(self.open.pop().ok_or("A `)` closes nothing. Remove it, or add the missing `(`.")?.start);
        self.text.push(')');
        Ok(())
    }

    pub fn operator(&mut self, sign: &str) {
        self.text += &match (sign, self.last.take()) {
            (",", _) => ", ".to_string(),
            ("^", _) | (_, None) => sign.to_string(),
            _ => format!(" {sign} "),
        };
    }

    pub fn percent(&mut self, after: &str) -> Result<(), String> {
        // A pocket calculator makes 200 + 10% into 220, and algebra makes it 200.1.
        let before = &self.text[..self.last.unwrap_or(0)];
        let added_to = before.strip_suffix(" + ").or(before.strip_suffix(" - "));
        let clear = |left: &str| left.ends_with("/ 100)") || left.rsplit([' ', '(']).next() == Some("1");
        if added_to.is_some_and(|left| !clear(left)) && !after.trim_start().starts_with(['*', 'o', 'x']) {
            return Err("A percentage of what? Write 200 + 10% of 200, or 200 * 1.1.".into());
        }
        if before.ends_with(" / ") && after.trim_start().starts_with("of") {
            return Err("This has two readings. Put the percentage and what it is of in brackets.".into());
        }
        self.wrap("(", " / 100)")
    }

    /// Puts the last operand between `before` and `after`.
    pub fn wrap(&mut self, before: &str, after: &str) -> Result<(), String> {
        self.text.insert_str(self.last.ok_or("A `!`, `%` or `°` has no number before it. Add the number.")?, before);
        self.text += after;
        Ok(())
    }

    fn multiply_if_adjacent(&mut self) {
        if self.last.is_some() {
            self.operator("*");
        }
    }
}

pub fn not_a_number(word: &str) -> String {
    format!(
        "`{}` is not a number. Search for its value first, then calculate with only numbers and signs.",
        crate::text::shorten(word, 10)
    )
}
