//! The `extern "C"` functions, on the helpers of `abi`.

use crate::model::{Api, Input, Kind, Method, Output, Parameter};

/// The body of the module `abi::exports`.
pub fn exports(api: &Api) -> String {
    let mut text = String::new();
    for definition in &api.types {
        definition.methods.iter().for_each(|method| function(&mut text, method));
        if let Kind::Object = definition.kind {
            emit!(text, "#[unsafe(no_mangle)]");
            emit!(
                text,
                "extern \"C\" fn {}(handle: Handle) -> Status {{",
                definition.free_symbol()
            );
            emit!(text, "    guard(|| Object::<{}>::free(handle))\n}}\n", definition.name);
        }
    }
    text
}

/// One parameter or the result, in each place where it shows.
struct Binding {
    declaration: String,
    /// The statements that check it.
    check: String,
    /// The argument of the call, or for a result the statement that delivers `value`.
    usage: String,
}

fn function(text: &mut String, method: &Method) {
    let inputs: Vec<_> = method.parameters.iter().map(input).collect();
    let (guard, returned, output) = match method.direct_result() {
        Some(name) => ("guard_value", format!("Unchecked<{name}>"), binding("", "", "Ok(value)")),
        None => ("guard", "Status".into(), output(&method.output)),
    };
    let all = || inputs.iter().chain([&output]);
    let declarations: Vec<_> = all().map(|binding| binding.declaration.as_str()).collect();
    let arguments: Vec<_> = inputs.iter().map(|binding| binding.usage.as_str()).collect();
    let path = if method.owner == "Fx" { "crate" } else { &method.owner };
    let question = if method.returns_result { "?" } else { "" };

    emit!(text, "#[unsafe(no_mangle)]");
    emit!(
        text,
        "unsafe extern \"C\" fn {}({}) -> {returned} {{",
        method.symbol(),
        declarations.join(", ")
    );
    emit!(text, "    {guard}(|| {{");
    all().for_each(|binding| emit!(text, "        {}", binding.check));
    emit!(text, "        let value = {path}::{}({}){question};", method.name, arguments.join(", "));
    emit!(text, "        {}\n    }})\n}}\n", output.usage);
}

fn binding(declaration: &str, check: &str, usage: &str) -> Binding {
    Binding { declaration: declaration.into(), check: check.into(), usage: usage.into() }
}

fn input(Parameter { name, input }: &Parameter) -> Binding {
    match input {
        Input::Value(value) => binding(
            &format!("{name}: Unchecked<{value}>"),
            &format!("let {name} = *{name}.check({name:?})?;"),
            name,
        ),
        Input::Slice { element, is_optional } => {
            let reader = if *is_optional { "optional_slice" } else { "slice" };
            binding(
                &format!("{name}: *const {element}, {name}_count: usize"),
                &format!("let {name} = unsafe {{ {reader}({name}, {name}_count, {name:?}) }}?;"),
                name,
            )
        }
        Input::Text => binding(
            &format!("{name}: *const std::ffi::c_char"),
            &format!("let {name} = unsafe {{ text({name}, {name:?}) }}?;"),
            name,
        ),
        Input::Object { name: class, is_optional: true, .. } => binding(
            &format!("{name}: Handle"),
            &format!("let {name} = Object::<{class}>::find_optional({name})?;"),
            &format!("{name}.as_ref().map(Object::read).transpose()?.as_deref()"),
        ),
        Input::Object { name: class, is_mutable, .. } => binding(
            &format!("{name}: Handle"),
            &format!("let {name} = Object::<{class}>::find({name})?;"),
            &if *is_mutable {
                format!("&mut *{name}.write()?")
            } else {
                format!("&*{name}.read()?")
            },
        ),
        Input::Rules => binding(&format!("mut {name}: Callbacks"), "", &format!("&mut {name}")),
    }
}

fn output(output: &Output) -> Binding {
    const RESULT: &str = "let result = unsafe { Out::new(result, \"result\") }?;";
    const LIST: &str = "let list = unsafe { ListOut::new(buffer, capacity, count) }?;";
    let list_of =
        |element: &str| format!("buffer: *mut {element}, capacity: usize, count: *mut usize");
    match output {
        Output::Nothing => binding("", "", "Ok(value)"),
        Output::Value(name) => {
            binding(&format!("result: *mut {name}"), RESULT, "Ok(result.set(value))")
        }
        Output::Object(_) => {
            binding("result: *mut Handle", RESULT, "Ok(result.set(Object::register(value)))")
        }
        Output::Optional(name) => binding(
            &format!("found: *mut bool, result: *mut {name}"),
            &format!("let found = unsafe {{ Out::new(found, \"found\") }}?; {RESULT}"),
            "Ok(result.set_optional(found, value))",
        ),
        Output::List(element) => binding(&list_of(element), LIST, "list.set(&value)"),
        Output::Text => binding(&list_of("std::ffi::c_char"), LIST, "list.set_text(value)"),
    }
}
