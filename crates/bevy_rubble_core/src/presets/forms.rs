//! Short forms, such as `radius: (8, 24)` for `radius: (min: 8, max: 24)`.
//!
//! Each type gives an example of every setting in its long form. A value that is written shorter
//! takes the names that it lacks from the example, and error messages quote the same example.

use core::fmt;

use ron::value::RawValue;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};

/// A RON value, split one level deep. A number or a word has no parts.
#[derive(Default)]
pub(super) struct Value<'a> {
    text: &'a str,
    /// Each part's name, if it has one, and its text. After a slip, those before it.
    parts: Vec<(Option<String>, &'a str)>,
    /// The last name that was read, if the text breaks off or has a slip after it.
    pub open_part: Option<String>,
}

impl<'a> Value<'a> {
    /// A whole file, which may start with the name of its type.
    pub fn file(text: &'a str, type_name: &'static str) -> Self {
        Self::read(text, |ron, value| ron.deserialize_struct(type_name, &[], value))
    }

    fn part(text: &'a str) -> Self {
        Self::read(text, |ron, value| ron.deserialize_any(value))
    }

    fn read(
        text: &'a str,
        split: impl FnOnce(&mut ron::Deserializer<'a>, &mut Self) -> ron::Result<()>,
    ) -> Self {
        let mut value = Self { text, ..Self::default() };
        if ron::Deserializer::from_str(text)
            .is_ok_and(|mut ron| split(&mut ron, &mut value).is_ok())
        {
            value.open_part = None;
        }
        value
    }

    /// The text of each part called `name`. An example has one for each variant of an enum.
    pub fn parts_named(&self, name: &str) -> Vec<&'a str> {
        let parts = self.parts.iter().filter(|(own, _)| own.as_deref() == Some(name));
        parts.map(|&(_, text)| text).collect()
    }

    /// The line on which the value at a `path` of names and indices starts. If the end of the path
    /// is left out of the text, it is the line of the innermost value that is there.
    pub fn line_of(&self, path: &str) -> Option<usize> {
        let mut steps = path.split('.');
        let mut found = self.part_at(steps.next()?)?;
        for step in steps {
            match Self::part(found).part_at(step) {
                Some(inner) => found = inner,
                None => break,
            }
        }
        let start = found.as_ptr().addr() - self.text.as_ptr().addr();
        Some(1 + self.text[..start].matches('\n').count())
    }

    fn part_at(&self, step: &str) -> Option<&'a str> {
        if self.variant() == "Some" {
            return Self::part(self.parts[0].1).part_at(step);
        }
        match step.parse::<usize>() {
            Ok(index) => self.parts.get(index).map(|&(_, text)| text),
            Err(_) => self.parts_named(step).pop(),
        }
    }

    /// The word before its bracket, such as `Count`.
    fn variant(&self) -> &'a str {
        let end = self.text.find(|c: char| !c.is_alphabetic()).filter(|_| !self.parts.is_empty());
        &self.text[..end.unwrap_or(0)]
    }

    fn has_names(&self) -> bool {
        self.parts.first().is_some_and(|(name, _)| name.is_some())
    }

    /// Its text with its named parts in the long forms that `forms_of` gives for their names. Every
    /// line stays where it was. `file` is the whole file's example.
    pub(super) fn with_long_parts<'b>(
        &self,
        forms_of: impl Fn(&str) -> Vec<&'b str>,
        file: &Value,
    ) -> String {
        self.rewrite(|_, name, text| long_form(text, &forms_of(name.unwrap_or("")), file))
    }

    fn rewrite(&self, part: impl Fn(usize, Option<&str>, &str) -> String) -> String {
        let mut written = String::new();
        let mut done = 0;
        for (index, (name, text)) in self.parts.iter().enumerate() {
            let start = text.as_ptr().addr() - self.text.as_ptr().addr();
            written += &self.text[done..start];
            written += &part(index, name.as_deref(), text);
            done = start + text.len();
        }
        written + &self.text[done..]
    }
}

/// `text` as one of `forms` has it. Where that would be a guess it stays as it is, to be refused.
fn long_form(text: &str, forms: &[&str], file: &Value) -> String {
    if let Some(list) = forms.first().filter(|form| form.starts_with('[')) {
        return long_list(text, &Value::part(list), file);
    }
    let round = text.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    let round = round.map(|list| format!("({list})"));
    let value = Value::part(round.as_deref().unwrap_or(text));
    if value.variant() == "Some" {
        return value.rewrite(|_, _, inner| long_form(inner, forms, file));
    }
    let mut fitting =
        forms.iter().map(|form| Value::part(form)).filter(|form| match value.variant() {
            "" if value.has_names() && forms.len() > 1 => value
                .parts
                .iter()
                .flat_map(|part| &part.0)
                .all(|name| !form.parts_named(name).is_empty()),
            "" => value.parts.is_empty() || forms.len() == 1,
            variant => !form.parts.is_empty() && ["", variant].contains(&form.variant()),
        });
    let Some(form) = fitting.next().filter(|form| !form.parts.is_empty()) else {
        return text.into();
    };
    let variant = if value.variant().is_empty() { form.variant() } else { "" };
    let named = |index: usize, text: &str| {
        let (name, example) = &form.parts[index];
        let text = long_form(text, &[example], file);
        name.as_ref().map_or(text.clone(), |name| format!("{name}: {text}"))
    };
    match value.parts.len() {
        0 if is_number(text) && one_number_fills(&form) => {
            let parts: Vec<_> = (0..form.parts.len()).map(|index| named(index, text)).collect();
            format!("{variant}({})", parts.join(", "))
        }
        _ if value.has_names() => {
            // A value may be settings of the file's own type, whose example need not repeat them,
            // or of another type.
            let is_own =
                form.parts[0].0.as_ref().is_some_and(|name| !file.parts_named(name).is_empty());
            let forms_of = |name: &str| {
                Some(form.parts_named(name))
                    .filter(|forms| !forms.is_empty())
                    .unwrap_or_else(|| file.parts_named(name))
            };
            variant.to_owned() + &value.with_long_parts(forms_of, if is_own { file } else { &form })
        }
        // A variant with one setting, such as `AnyDirection(50)` or `AnyDirection(0, 50)`.
        1 if form.has_names() && form.parts.len() == 1 && !value.variant().is_empty() => {
            value.rewrite(|_, _, text| named(0, text))
        }
        2 if form.has_names() && form.parts.len() == 1 && !value.variant().is_empty() => {
            format!("{}({})", value.variant(), named(0, &value.text[value.variant().len()..]))
        }
        parts if form.has_names() && (2..=form.parts.len()).contains(&parts) => {
            value.rewrite(|index, _, text| named(index, text))
        }
        _ => value.text.into(),
    }
}

/// A list whose items have the forms of `example`'s items. An item may also have the file's own
/// settings.
fn long_list(text: &str, example: &Value, file: &Value) -> String {
    let items: Vec<_> = example.parts.iter().map(|&(_, item)| Value::part(item)).collect();
    let forms_of = |name: &str| {
        let own: Vec<_> = items.iter().flat_map(|item| item.parts_named(name)).collect();
        if own.is_empty() { file.parts_named(name) } else { own }
    };
    Value::part(text).rewrite(|_, _, item| Value::part(item).with_long_parts(forms_of, file))
}

fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
}

/// One number can stand for both ends of a range, or both sides of a square, but not for a point.
fn one_number_fills(form: &Value) -> bool {
    let numbers = form.parts.len() <= 2 && form.parts.iter().all(|part| is_number(part.1));
    numbers && (form.has_names() || form.parts.iter().all(|part| part.1 == form.parts[0].1))
}

impl<'a> de::Visitor<'a> for &mut Value<'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value in brackets")
    }

    fn visit_some<D: Deserializer<'a>>(self, part: D) -> Result<(), D::Error> {
        self.parts.push((None, <&RawValue>::deserialize(part)?.trim().get_ron()));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut parts: A) -> Result<(), A::Error> {
        while let Some(text) = parts.next_element::<&RawValue>()? {
            self.parts.push((None, text.trim().get_ron()));
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut parts: A) -> Result<(), A::Error> {
        while let Some(name) = parts.next_key::<String>()? {
            self.open_part = Some(name.clone());
            self.parts.push((Some(name), parts.next_value::<&RawValue>()?.trim().get_ron()));
        }
        Ok(())
    }
}
