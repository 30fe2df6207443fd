//! Orders that depend on values alone, never on queries, `Entity` ids or threads.

use bevy::{prelude::*, reflect::ReflectRef};

/// An integer that sorts as the number does.
#[inline]
pub fn sort_key(number: f32) -> u32 {
    let bits = number.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// The number that [`sort_key`] was given.
pub fn from_sort_key(key: u32) -> f32 {
    f32::from_bits(if key >> 31 == 1 { key ^ 1 << 31 } else { !key })
}

/// A key that sorts vectors by x, then y, then z.
#[inline]
pub fn vector_key(vector: Vec3) -> (u64, u32) {
    let [x, y, z] = vector.to_array().map(sort_key);
    (u64::from(x) << 32 | u64::from(y), z)
}

/// Sorts `items` by their `place`, and those at one place by their other values.
pub fn sort_by_place<T: PartialReflect>(items: &mut [T], place: impl Fn(&T) -> Vec3) {
    items.sort_by_cached_key(|item| vector_key(place(item)));
    for stack in items.chunk_by_mut(|a, b| place(a) == place(b)) {
        stack.sort_by_cached_key(|item| value_key(item));
    }
}

/// A key that tells any two values of a type apart by their numbers, lists and variants. It leaves
/// out entities and art, which must not decide an order. It is slow, so use it only to settle ties.
pub fn value_key(value: &dyn PartialReflect) -> Vec<u64> {
    let mut key = Vec::new();
    add_to_key(value, &mut key);
    key
}

fn add_to_key(value: &dyn PartialReflect, key: &mut Vec<u64>) {
    let parts: Vec<_> = match value.reflect_ref() {
        ReflectRef::Struct(fields) => fields.iter_fields().map(|(_, field)| field).collect(),
        ReflectRef::Tuple(fields) => fields.iter_fields().collect(),
        ReflectRef::Array(items) => items.iter().collect(),
        ReflectRef::List(items) => {
            key.push(items.len() as u64);
            items.iter().collect()
        }
        ReflectRef::Enum(variant) => {
            key.push(variant.variant_index() as u64);
            variant.iter_fields().map(|field| field.value()).collect()
        }
        _ => {
            key.extend(value.try_downcast_ref().map(|&number| u64::from(sort_key(number))));
            key.extend(value.try_downcast_ref().map(|&number: &i32| number as u64));
            key.extend(value.try_downcast_ref().map(|&number: &u32| u64::from(number)));
            key.extend(value.try_downcast_ref().map(|&flag: &bool| u64::from(flag)));
            key.extend(value.try_downcast_ref::<u64>());
            return;
        }
    };
    for part in parts {
        add_to_key(part, key);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn sort_keys_keep_the_order_of_numbers() {
        let numbers = [f32::NEG_INFINITY, -2.5, -1e-30, 0., 1e-30, 1., 2.5, f32::MAX];
        assert!(numbers.map(super::sort_key).is_sorted_by(|a, b| a < b));
    }
}
