//! Gathers the runs of a case that has several seeds.

use std::collections::HashMap;

/// 0 for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

/// `None` if there are no values, or if one is missing. Leaving it out could improve the mean.
pub fn mean_of_all(values: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
    let values: Vec<f64> = values.into_iter().collect::<Option<_>>()?;
    (!values.is_empty()).then(|| mean(&values))
}

/// The items that share each name, in the order in which the names first appear.
pub fn grouped<'a, T>(
    items: impl IntoIterator<Item = &'a T>,
    name_of: impl Fn(&'a T) -> &'a str,
) -> Vec<(&'a str, Vec<&'a T>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for item in items {
        let place = *places.entry(name_of(item)).or_insert_with(|| {
            groups.push((name_of(item), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
