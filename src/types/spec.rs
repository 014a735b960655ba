//! A tool's one definition. Both protocols describe it from here, and its input is checked by it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::text;
use crate::types::schema;

/// What a model is told about a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) params: Vec<Param>,
    /// A JSON Schema that was given whole. `params` then holds only the names at its top.
    #[serde(rename = "schema", default, skip_serializing_if = "Option::is_none")]
    pub(crate) given: Option<Box<Value>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Param {
    pub name: String,
    /// `None` if the spec's JSON Schema says what it is.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<Type>,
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

impl Spec {
    /// A tool with no arguments yet. Hosted services accept letters, digits, `_` and `-` in a name.
    pub fn new(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into(), params: Vec::new(), given: None }
    }

    /// A tool whose arguments a JSON Schema describes, so that they can be lists, objects or choices.
    /// Only the outermost types are checked for it.
    ///
    /// ```
    /// use serde_json::json;
    /// use thinkloop::{Spec, tools};
    ///
    /// let schema = json!({"type": "object", "properties": {"words": {"type": "array"}}, "required": ["words"]});
    /// let spec = Spec::from_schema("Count", "Count words.", schema.clone());
    /// assert_eq!(spec.schema(), schema);
    ///
    /// let count = tools::from_fn(spec, |args| Ok(args.to_json()["words"].as_array().map_or(0, Vec::len).to_string()));
    /// ```
    pub fn from_schema(name: &str, description: &str, schema: Value) -> Self {
        let mut given = if schema.is_object() { schema } else { json!({}) };
        // Hosted services insist on these two.
        given["type"] = json!("object");
        if !given["properties"].is_object() {
            given["properties"] = json!({});
        }
        let param = |(name, _, required): (&str, _, _)| Param {
            name: name.into(),
            kind: None,
            description: String::new(),
            required,
        };
        let params = schema::properties(&schema::plain(&given)).map(param).collect();
        Self { params, given: Some(Box::new(given)), ..Self::new(name, description) }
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
        if self.given.is_some() {
            let mut schema = self.schema();
            schema["properties"][name] = json!({"type": kind, "description": description});
            let mut names = schema["required"].as_array().cloned().unwrap_or_default();
            names.extend(required.then(|| json!(name)));
            schema["required"] = names.into();
            return Self::from_schema(&self.name, &self.description, schema);
        }
        let (name, description) = (name.into(), description.into());
        self.params.push(Param { name, kind: Some(kind), description, required });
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
        if let Some(given) = &self.given {
            return Value::clone(given);
        }
        let property = |p: &Param| json!({"type": p.kind, "description": p.description});
        let properties: Map<_, _> = self.params.iter().map(|p| (p.name.clone(), property(p))).collect();
        let required: Vec<_> = self.params.iter().filter(|p| p.required).map(|p| &p.name).collect();
        json!({"type": "object", "properties": properties, "required": required})
    }

    /// The same tool for a service that knows only part of JSON Schema.
    pub(crate) fn plain(&self) -> Self {
        Self { given: self.given.as_ref().map(|given| Box::new(schema::plain(given))), ..self.clone() }
    }

    /// Its line in a ReAct prompt, such as `- Search[query]: Search the web.`
    pub(crate) fn line(&self) -> String {
        if let Some(given) = &self.given {
            return self.line_of(&schema::plain(given));
        }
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

    /// The line for a JSON Schema.
    fn line_of(&self, schema: &Value) -> String {
        let input = match &self.params[..] {
            [] if schema["anyOf"].is_array() => schema::shape(schema),
            [] if schema.get("additionalProperties").is_some_and(|others| others != false) => "{…}".into(),
            [] => String::new(),
            [only] if only.required && schema::shape(&schema["properties"][&only.name]) == "string" => {
                only.name.clone()
            }
            _ => schema::shape(schema),
        };
        let description = schema::gist(&self.description);
        let notes = schema::notes(schema);
        let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
        format!("- {}[{input}]: {description}{notes}", self.name)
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
        let exact = self.params.iter().find(|p| p.name == name);
        exact.or_else(|| self.params.iter().find(|p| p.name.eq_ignore_ascii_case(name)))
    }

    /// The one of `specs` that has `name` exactly, or else the first that answers to it.
    pub(crate) fn named<'a>(name: &str, specs: &'a [Self]) -> Option<&'a Self> {
        specs.iter().find(|spec| spec.name == name).or_else(|| specs.iter().find(|spec| spec.answers_to(name)))
    }

    /// Whether `name` is this tool's, whatever its case and separators: `get_weather` is `GetWeather`.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        text::letters(&self.name) == text::letters(name)
    }
}
