//! The builders that only set a field.

/// Writes a documented `with_` method for each `name => field: Type`. Its argument goes into the
/// field with `into`, so an `Option` takes its value and a `Span` a range.
#[doc(hidden)]
#[macro_export]
macro_rules! builders {
    ($($name:ident => $field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $name(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}
