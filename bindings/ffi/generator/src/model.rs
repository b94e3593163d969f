//! The API, as every language sees it.

use heck::ToSnakeCase;

/// Every type, in the order of the source.
pub struct Api {
    pub(crate) types: Vec<Definition>,
}

pub struct Definition {
    pub name: String,
    pub docs: Docs,
    pub kind: Kind,
    pub methods: Vec<Method>,
}

pub enum Kind {
    /// A primitive with a type of its own.
    Number(String),
    Enum(Vec<(String, Docs)>),
    Struct(Vec<Field>),
    Object,
}

pub struct Field {
    pub name: String,
    pub docs: Docs,
    pub type_name: String,
}

pub struct Method {
    pub owner: String,
    pub name: String,
    pub docs: Docs,
    /// The receiver comes first, and is named after its type.
    pub parameters: Vec<Parameter>,
    pub has_receiver: bool,
    pub output: Output,
    pub returns_result: bool,
}

pub struct Parameter {
    pub name: String,
    pub input: Input,
}

pub enum Input {
    Value(String),
    Slice { element: String, is_optional: bool },
    Text,
    Object { name: String, is_mutable: bool, is_optional: bool },
    Rules,
}

pub enum Output {
    Nothing,
    Value(String),
    Optional(String),
    List(String),
    Text,
    Object(String),
}

impl Api {
    /// `None` for a primitive.
    pub(crate) fn find(&self, name: &str) -> Option<&Definition> {
        self.types.iter().find(|definition| definition.name == name)
    }

    pub(crate) fn kind_of(&self, name: &str) -> Option<&Kind> {
        self.find(name).map(|definition| &definition.kind)
    }
}

impl Definition {
    pub fn has_method(&self, name: &str) -> bool {
        self.methods.iter().any(|method| method.name == name)
    }

    /// The C function that frees an object.
    pub fn free_symbol(&self) -> String {
        symbol(&self.name, "free")
    }
}

impl Method {
    /// The name of its C function.
    pub fn symbol(&self) -> String {
        symbol(&self.owner, &self.name)
    }

    /// The type that its C function returns in place of a status, if it maps values to a value and cannot fail.
    pub fn direct_result(&self) -> Option<&str> {
        let takes_values =
            self.parameters.iter().all(|given| matches!(given.input, Input::Value(_)));
        match &self.output {
            Output::Value(name) if takes_values && !self.returns_result => Some(name),
            _ => None,
        }
    }

    /// Its parameters but the receiver.
    pub fn arguments(&self) -> &[Parameter] {
        &self.parameters[usize::from(self.has_receiver)..]
    }
}

pub fn symbol(owner: &str, method: &str) -> String {
    format!("lf_{}_{method}", owner.to_snake_case())
}

/// The lines of a doc comment.
#[derive(Clone)]
pub struct Docs(pub Vec<String>);

impl Docs {
    /// The lines, with each span of code respelled. A span is given as its type, if it is a path, and its last name.
    pub fn lines(&self, spell: impl Fn(Option<&str>, &str) -> String) -> Vec<String> {
        let respell = |(index, part): (usize, &str)| match (index % 2, part.split_once("::")) {
            (0, _) => part.to_owned(),
            (_, Some((owner, member))) => format!("`{}`", spell(Some(owner), member)),
            _ if part.contains(' ') => format!("`{part}`"),
            _ => format!("`{}`", spell(None, part)),
        };
        self.0.iter().map(|line| line.split('`').enumerate().map(respell).collect()).collect()
    }
}

/// A comment in the style of Doxygen and JSDoc.
pub fn block_comment(text: &mut String, indent: &str, lines: &[String]) {
    if let [only] = lines {
        return emit!(text, "{indent}/** {only} */");
    }
    emit!(text, "{indent}/**");
    lines.iter().for_each(|line| emit!(text, "{}", format!("{indent} * {line}").trim_end()));
    emit!(text, "{indent} */");
}
