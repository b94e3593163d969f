//! Reads the `pub` items of the description.

use std::error::Error;
use std::path::Path;

use heck::ToSnakeCase;
use syn::{
    Attribute, Fields, FnArg, GenericArgument, ImplItem, Item, PathArguments, Signature, Type,
    Visibility,
};

use crate::model::{Api, Definition, Docs, Field, Input, Kind, Method, Output, Parameter};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Reads the modules that a folder's `mod.rs` declares.
///
/// # Errors
/// A file cannot be read, or has a `pub` item that no other language could have.
pub fn read(folder: &Path) -> Result<Api> {
    let items_of = |module: &str| -> Result<Vec<Item>> {
        Ok(syn::parse_file(&std::fs::read_to_string(folder.join(module).with_extension("rs"))?)?
            .items)
    };
    let mut items = Vec::new();
    for item in items_of("mod")? {
        if let Item::Mod(module) = item {
            items.extend(items_of(&module.ident.to_string())?);
        }
    }
    let mut api = Api { types: vec![fx()] };
    for item in &items {
        api.types.extend(definition(item)?);
    }
    for item in &items {
        for method in methods(item, &api)? {
            let owner = api.types.iter_mut().find(|definition| definition.name == method.owner);
            owner.ok_or(format!("{} is no public type", method.owner))?.methods.push(method);
        }
    }
    Ok(api)
}

/// The one type that the library itself defines.
fn fx() -> Definition {
    let docs = "A fixed-point number, as its value times 65,536. Units are metres, kilograms, seconds and radians.";
    let kind = Kind::Number("i64".into());
    Definition { name: "Fx".into(), docs: Docs(vec![docs.into()]), kind, methods: Vec::new() }
}

fn definition(item: &Item) -> Result<Option<Definition>> {
    let (name, attributes, kind) = match item {
        Item::Enum(item) if is_public(&item.vis) => {
            let variant =
                |variant: &syn::Variant| (variant.ident.to_string(), docs(&variant.attrs));
            (&item.ident, &item.attrs, Kind::Enum(item.variants.iter().map(variant).collect()))
        }
        Item::Struct(item) if is_public(&item.vis) => {
            (&item.ident, &item.attrs, struct_kind(&item.fields)?)
        }
        _ => return Ok(None),
    };
    Ok(Some(Definition {
        name: name.to_string(),
        docs: docs(attributes),
        kind,
        methods: Vec::new(),
    }))
}

fn struct_kind(fields: &Fields) -> Result<Kind> {
    if !fields.iter().all(|field| is_public(&field.vis)) {
        return Ok(Kind::Object);
    }
    let mut named = Vec::new();
    for field in fields {
        let (type_name, _) = split(&field.ty)?;
        let Some(name) = &field.ident else { return Ok(Kind::Number(type_name)) };
        named.push(Field { name: name.to_string(), docs: docs(&field.attrs), type_name });
    }
    Ok(Kind::Struct(named))
}

fn methods(item: &Item, api: &Api) -> Result<Vec<Method>> {
    match item {
        Item::Fn(item) if is_public(&item.vis) => {
            Ok(vec![method("Fx", &item.sig, &item.attrs, api)?])
        }
        Item::Struct(item) if derives_default(&item.attrs) => {
            let name = item.ident.to_string();
            let Some(Kind::Struct(_)) = api.kind_of(&name) else { return Ok(Vec::new()) };
            let described: syn::ImplItemFn = syn::parse_quote! {
                /// Each field at its default.
                fn default() -> Self {}
            };
            Ok(vec![method(&name, &described.sig, &described.attrs, api)?])
        }
        Item::Impl(block) => {
            let (owner, _) = split(&block.self_ty)?;
            // A trait's method is exported if it is described for users.
            let is_exported = |function: &syn::ImplItemFn| match block.trait_ {
                Some(_) => !docs(&function.attrs).0.is_empty(),
                None => is_public(&function.vis),
            };
            let functions = block.items.iter().filter_map(|item| match item {
                ImplItem::Fn(function) if is_exported(function) => Some(function),
                _ => None,
            });
            functions.map(|function| method(&owner, &function.sig, &function.attrs, api)).collect()
        }
        _ => Ok(Vec::new()),
    }
}

fn method(
    owner: &str,
    signature: &Signature,
    attributes: &[Attribute],
    api: &Api,
) -> Result<Method> {
    let name = signature.ident.to_string();
    let explain = |error| format!("{owner}::{name}: {error}");
    let parameters = signature.inputs.iter().map(|argument| parameter(argument, owner));
    let parameters = parameters.collect::<Result<_>>().map_err(explain)?;
    let (output, returns_result) = match &signature.output {
        syn::ReturnType::Default => (Output::Nothing, false),
        syn::ReturnType::Type(_, returned) => match split(returned).map_err(explain)? {
            (outer, Some(inner)) if outer == "Result" => (output(inner, owner, api)?, true),
            _ => (output(returned, owner, api)?, false),
        },
    };
    let (docs, has_receiver) = (docs(attributes), signature.receiver().is_some());
    Ok(Method { owner: owner.into(), name, docs, parameters, has_receiver, output, returns_result })
}

fn parameter(argument: &FnArg, owner: &str) -> Result<Parameter> {
    let (name, given) = match argument {
        FnArg::Receiver(receiver) => (owner.trim_start_matches("Fx").to_snake_case(), &receiver.ty),
        FnArg::Typed(typed) => match &*typed.pat {
            syn::Pat::Ident(pattern) => (pattern.ident.to_string(), &typed.ty),
            _ => return Err("a parameter needs a plain name".into()),
        },
    };
    Ok(Parameter { name, input: input(given, owner, false)? })
}

fn input(given: &Type, owner: &str, is_optional: bool) -> Result<Input> {
    let Type::Reference(reference) = given else {
        return match split(given)? {
            (outer, Some(inner @ Type::Reference(_))) if outer == "Option" => {
                input(inner, owner, true)
            }
            _ => Ok(Input::Value(plain_name(given, owner)?)),
        };
    };
    Ok(match &*reference.elem {
        Type::Slice(slice) => {
            Input::Slice { element: plain_name(&slice.elem, owner)?, is_optional }
        }
        Type::TraitObject(_) => Input::Rules,
        other => match plain_name(other, owner)? {
            name if name == "str" => Input::Text,
            name => Input::Object { name, is_mutable: reference.mutability.is_some(), is_optional },
        },
    })
}

fn output(returned: &Type, owner: &str, api: &Api) -> Result<Output> {
    if matches!(returned, Type::Tuple(tuple) if tuple.elems.is_empty()) {
        return Ok(Output::Nothing);
    }
    let (outer, inner) = split(returned)?;
    Ok(match (outer.as_str(), inner) {
        ("Option", Some(inner)) => Output::Optional(plain_name(inner, owner)?),
        ("Vec", Some(inner)) => Output::List(plain_name(inner, owner)?),
        ("String", None) => Output::Text,
        _ => match plain_name(returned, owner)? {
            name if matches!(api.kind_of(&name), Some(Kind::Object)) => Output::Object(name),
            name => Output::Value(name),
        },
    })
}

/// The name of a type without arguments, with `Self` spelled out.
fn plain_name(given: &Type, owner: &str) -> Result<String> {
    match split(given)? {
        (name, Some(_)) => Err(format!("a {name} cannot stand here").into()),
        (name, None) if name == "Self" => Ok(owner.into()),
        (name, None) => Ok(name),
    }
}

/// The last name of a type's path, and its first argument.
fn split(given: &Type) -> Result<(String, Option<&Type>)> {
    let Type::Path(path) = given else { return Err("only a named type can stand here".into()) };
    let last = path.path.segments.last().ok_or("a type has no name")?;
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first() {
            Some(GenericArgument::Type(argument)) => Some(argument),
            _ => None,
        },
        _ => None,
    };
    Ok((last.ident.to_string(), argument))
}

fn derives_default(attributes: &[Attribute]) -> bool {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    derives
        .filter_map(|derive| derive.meta.require_list().ok())
        .any(|list| list.tokens.to_string().contains("Default"))
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn docs(attributes: &[Attribute]) -> Docs {
    let comments = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let text = |comment: &Attribute| match &comment.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => {
            Some(text.value().trim().to_owned())
        }
        _ => None,
    };
    Docs(comments.filter_map(text).collect())
}
