//! A tool's definition: its name, its description and a JSON Schema of its arguments.
//!
//! Both protocols describe the tool from this, and `tool/args.rs` checks each call against it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text;
use crate::types::schema::{self, Param};

/// What a model is told about a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredSpec", into = "StoredSpec")]
pub struct Spec {
    pub(crate) name: String,
    pub(crate) description: String,
    schema: Box<Value>,
    /// Whether the schema came from [`Spec::from_schema`], and so may use all of JSON Schema.
    pub(crate) is_imported: bool,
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
        let schema = Box::new(json!({"type": "object", "properties": {}, "required": []}));
        Self {
            name: name.into(),
            description: description.into(),
            schema,
            is_imported: false,
        }
    }

    /// A tool whose arguments a JSON Schema describes, so that they can be lists, objects or
    /// choices. Only the types of the top-level arguments are checked.
    ///
    /// ```
    /// use serde_json::json;
    /// use thinkloop::{Spec, tools};
    ///
    /// let properties = json!({"words": {"type": "array"}});
    /// let schema = json!({"type": "object", "properties": properties, "required": ["words"]});
    /// let spec = Spec::from_schema("Count", "Count words.", schema.clone());
    /// assert_eq!(spec.schema(), schema);
    ///
    /// let count = tools::from_fn(spec, |args| {
    ///     Ok(args.to_json()["words"].as_array().map_or(0, Vec::len).to_string())
    /// });
    /// ```
    pub fn from_schema(name: &str, description: &str, schema: Value) -> Self {
        let mut schema = if schema.is_object() {
            schema
        } else {
            json!({})
        };
        // Hosted services require these two keys.
        schema["type"] = json!("object");
        if !schema["properties"].is_object() {
            schema["properties"] = json!({});
        }
        Self {
            schema: Box::new(schema),
            is_imported: true,
            ..Self::new(name, description)
        }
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
        self.schema["properties"][name] = json!({"type": kind, "description": description});
        if required {
            match self.schema["required"].as_array_mut() {
                Some(names) => names.push(json!(name)),
                None => self.schema["required"] = json!([name]),
            }
        }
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
        Value::clone(&self.schema)
    }

    /// The schema with basic keywords only, and with its references expanded.
    pub(crate) fn plain_schema(&self) -> Value {
        schema::plain(&self.schema)
    }

    /// The schema as it is sent for function calling.
    pub(crate) fn sent_schema(&self) -> Value {
        schema::flat(&self.schema)
    }

    pub(crate) fn params(&self) -> Vec<Param> {
        schema::params(&self.plain_schema())
    }

    pub(crate) fn needs_input(&self) -> bool {
        self.params().iter().any(|param| param.required)
    }

    /// The tool's definition for function calling, in the form that OpenAI and Ollama share.
    pub(crate) fn function(&self) -> Value {
        let function = json!({"name": self.name, "description": self.description, "parameters": self.sent_schema()});
        json!({"type": "function", "function": function})
    }

    /// The tool's line in a ReAct prompt, such as `- Search[query]: Search the web.`
    pub(crate) fn line(&self) -> String {
        if self.is_imported {
            return self.imported_line();
        }
        let Self {
            name, description, ..
        } = self;
        let params = self.params();
        let field = |p: &Param| {
            format!(
                "\"{}\": {}",
                p.name,
                if p.required { "…" } else { "optional" }
            )
        };
        let object = format!(
            "{{{}}}",
            params.iter().map(field).collect::<Vec<_>>().join(", ")
        );
        match (self.bare(), params.len()) {
            (_, 0) => format!("- {name}[]: {description}"),
            (Some(only), 1) if only.required => format!("- {name}[{}]: {description}", only.name),
            (Some(only), 1) => format!("- {name}[] or {name}[{}]: {description}", only.name),
            (Some(main), _) => {
                format!("- {name}[{}] or {name}[{object}]: {description}", main.name)
            }
            (None, _) => format!("- {name}[{object}]: {description}"),
        }
    }

    /// An imported schema can have any types, so its line shows them, with each argument's
    /// description.
    fn imported_line(&self) -> String {
        let schema = &self.plain_schema();
        let input = match &schema::params(schema)[..] {
            [] if schema["anyOf"].is_array() => schema::shape(schema),
            [] if schema
                .get("additionalProperties")
                .is_some_and(|others| others != false) =>
            {
                "{…}".into()
            }
            [] => String::new(),
            [only] if only.required && schema::shape(&only.schema) == "string" => only.name.clone(),
            _ => schema::shape(schema),
        };
        let description = schema::short_description(&self.description);
        let notes = schema::notes(schema);
        let notes = if notes.is_empty() {
            String::new()
        } else {
            format!(" ({})", notes.join("; "))
        };
        format!("- {}[{input}]: {description}{notes}", self.name)
    }

    /// The main argument, which an input that is not JSON fills: the only required argument, or the
    /// first if none is required.
    pub(crate) fn bare(&self) -> Option<Param> {
        let mut params = self.params();
        if params.iter().any(|param| param.required) {
            params.retain(|param| param.required);
            if params.len() > 1 {
                return None;
            }
        }
        params.into_iter().next()
    }

    pub(crate) fn has_param(&self, name: &str) -> bool {
        schema::find(&self.params(), name).is_some()
    }

    /// The position in `specs` of the tool called `name`. If no name is exact, case and separators
    /// are ignored: `get_weather` finds `GetWeather`.
    pub(crate) fn position(name: &str, specs: &[Self]) -> Option<usize> {
        let exact = specs.iter().position(|spec| spec.name == name);
        exact.or_else(|| specs.iter().position(|spec| spec.answers_to(name)))
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        text::letters(&self.name) == text::letters(name)
    }

    pub(crate) fn named<'a>(name: &str, specs: &'a [Self]) -> Option<&'a Self> {
        specs.get(Self::position(name, specs)?)
    }
}

/// A spec as a run file stores it: a list of arguments, and the whole schema if it was imported.
#[derive(Serialize, Deserialize)]
struct StoredSpec {
    name: String,
    description: String,
    params: Vec<StoredParam>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schema: Option<Value>,
}

#[derive(Serialize, Deserialize)]
struct StoredParam {
    name: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<Type>,
    description: String,
    required: bool,
}

impl From<StoredSpec> for Spec {
    fn from(stored: StoredSpec) -> Self {
        if let Some(schema) = stored.schema {
            return Self::from_schema(&stored.name, &stored.description, schema);
        }
        let mut spec = Self::new(&stored.name, &stored.description);
        for StoredParam {
            name,
            kind,
            description,
            required,
        } in stored.params
        {
            spec = spec.param(&name, kind.unwrap_or(Type::String), &description, required);
        }
        spec
    }
}

impl From<Spec> for StoredSpec {
    fn from(spec: Spec) -> Self {
        let mut params = Vec::new();
        for Param {
            name,
            schema,
            required,
        } in spec.params()
        {
            // An imported schema is stored whole, so the list does not repeat its details.
            let details = if spec.is_imported {
                Value::Null
            } else {
                schema
            };
            let kind = Type::deserialize(&details["type"]).ok();
            let description = details["description"].as_str().unwrap_or_default().into();
            params.push(StoredParam {
                name,
                kind,
                description,
                required,
            });
        }
        let schema = spec.is_imported.then_some(*spec.schema);
        Self {
            name: spec.name,
            description: spec.description,
            params,
            schema,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_kinds_of_spec_are_stored_as_version_1_stored_them() {
        let built = Spec::new("Read", "Reads.").optional("part", Type::Integer, "which");
        let param =
            json!({"name": "part", "type": "integer", "description": "which", "required": false});
        let stored_built = json!({"name": "Read", "description": "Reads.", "params": [param]});

        let schema = json!({"type": "object", "properties": {"ids": {"type": "array"}}, "required": ["ids"]});
        let imported = Spec::from_schema("Tag", "Tags.", schema.clone());
        let param = json!({"name": "ids", "description": "", "required": true});
        let stored_imported =
            json!({"name": "Tag", "description": "Tags.", "params": [param], "schema": schema});

        for (spec, stored) in [(built, stored_built), (imported, stored_imported)] {
            assert_eq!(json!(spec), stored);
            assert_eq!(Spec::deserialize(stored).unwrap(), spec);
        }
    }
}
