//! A tool's one definition. Both protocols describe it from here, and its input is checked by it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// What a model is told about a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) params: Vec<Param>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Param {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Type,
    pub description: String,
    pub required: bool,
}

/// The type of an argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Type {
    /// Text.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Boolean,
}

impl Type {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
        }
    }
}

impl Spec {
    /// A tool with no arguments yet. Hosted services accept letters, digits, `_` and `-` in a name.
    pub fn new(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into(), params: Vec::new() }
    }

    /// Adds an argument that the model must give.
    pub fn required(self, name: &str, kind: Type, description: &str) -> Self {
        self.param(name, kind, description, true)
    }

    /// Adds an argument that the model may leave out.
    pub fn optional(self, name: &str, kind: Type, description: &str) -> Self {
        self.param(name, kind, description, false)
    }

    fn param(mut self, name: &str, kind: Type, description: &str, required: bool) -> Self {
        let (name, description) = (name.into(), description.into());
        self.params.push(Param { name, kind, description, required });
        self
    }

    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the tool is for.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The arguments as a JSON Schema.
    pub fn schema(&self) -> Value {
        let property = |p: &Param| json!({"type": p.kind, "description": p.description});
        let properties: Map<_, _> = self.params.iter().map(|p| (p.name.clone(), property(p))).collect();
        let required: Vec<_> = self.params.iter().filter(|p| p.required).map(|p| &p.name).collect();
        json!({"type": "object", "properties": properties, "required": required})
    }

    /// Its line in a ReAct prompt, such as `- Search[query]: Search the web.`
    pub(crate) fn line(&self) -> String {
        let field = |p: &Param| format!("\"{}\": {}", p.name, if p.required { "…" } else { "optional" });
        let object = format!("{{{}}}", self.params.iter().map(field).collect::<Vec<_>>().join(", "));
        let (name, description) = (&self.name, &self.description);
        match (self.bare(), self.params.len()) {
            (_, 0) => format!("- {name}[]: {description}"),
            (Some(only), 1) if only.required => format!("- {name}[{}]: {description}", only.name),
            (Some(only), 1) => format!("- {name}[] or {name}[{}]: {description}", only.name),
            (Some(main), _) => format!("- {name}[{}] or {name}[{object}]: {description}", main.name),
            (None, _) => format!("- {name}[{object}]: {description}"),
        }
    }

    /// The argument that a bare input fills: the only required one, or else the first.
    pub(crate) fn bare(&self) -> Option<&Param> {
        let mut required = self.params.iter().filter(|p| p.required);
        match (required.next(), required.next()) {
            (Some(only), None) => Some(only),
            (None, _) => self.params.first(),
            _ => None,
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|p| p.name.eq_ignore_ascii_case(name))
    }

    /// The one of `specs` that has `name` exactly, or else the first that answers to it.
    pub(crate) fn named<'a>(name: &str, specs: &'a [Self]) -> Option<&'a Self> {
        specs.iter().find(|spec| spec.name == name).or_else(|| specs.iter().find(|spec| spec.answers_to(name)))
    }

    /// Whether `name` is this tool's, whatever its case and separators: `get_weather` is `GetWeather`.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        crate::text::letters(&self.name) == crate::text::letters(name)
    }
}
