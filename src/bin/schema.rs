//! Prints the scene file's JSON Schema.

use serde_json::Value;

/// An absent key is the documented way to ask for a default, so the schema does not offer `null`.
fn remove_nulls(schema: &mut schemars::Schema) {
    let Some(object) = schema.as_object_mut() else { return };
    if let Some(Value::Array(types)) = object.get("type").cloned() {
        object.extend(types.into_iter().filter(|name| name != "null").map(|name| ("type".to_owned(), name)));
    }
    if let Some(Value::Array(choices)) = object.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = &choices[..] {
            let only = only.clone();
            object.remove("anyOf");
            object.extend(only);
        }
    }
}

fn main() -> serde_json::Result<()> {
    let settings = schemars::generate::SchemaSettings::draft07()
        .with_transform(schemars::transform::RecursiveTransform(remove_nulls));
    let schema = settings.into_generator().into_root_schema_for::<fellscape::scene::Scene>();
    println!("{}", serde_json::to_string_pretty(&schema)?);
    Ok(())
}
