use super::*;
use crate::fx;
use crate::math::FxRng;
use crate::math::precise::{Real, Vector};

/// Every seventh number has another tag.
impl Item for usize {
    fn tags(&self) -> Tags {
        Tags([1 << u64::from(self.is_multiple_of(7)), 1, 1])
    }
}

impl Item for i32 {}

#[test]
fn a_tree_and_its_old_clones_agree_with_brute_force() {
    let mut rng = FxRng::new(3);
    let mut random_box = move || {
        let center = Vector::from_fn(|_| Real::from_fx(rng.range(fx!(-8)..fx!(8))));
        Bounds::around(center, Vector::from_fn(|_| Real::from_fx(rng.range(fx!(0)..fx!(2)))))
    };
    let mut rng = FxRng::new(4);
    let (mut tree, mut boxes) = (Tree::default(), [None; 400]);
    let mut history = Vec::new();
    for round in 0..12_000 {
        let item = rng.below(400) as usize;
        // The tree fills and drains in turn.
        let new = (round / 3000 % 2 == 0).then(&mut random_box);
        match (core::mem::replace(&mut boxes[item], new), new) {
            (None, Some(new)) => tree.insert(new, item),
            (Some(old), Some(new)) => tree.update(&old, new, item),
            (Some(old), None) => tree.remove(&old, item),
            (None, None) => {}
        }
        history.extend((round % 50 == 0).then(|| (tree.clone(), boxes)));
    }
    for (tree, boxes) in history {
        let (probe, mut found) = (random_box().expand(Real::ONE), Vec::new());
        tree.overlapping(&probe, &mut |item| found.push(item));
        found.sort_unstable();
        let expected = (0..400).filter(|&i| boxes[i].is_some_and(|b| b.overlaps(&probe)));
        assert_eq!(found, expected.collect::<Vec<_>>());

        let mut tagged = Vec::new();
        tree.overlapping_with(Tags([2, 1, 1]), &probe, &mut |item| tagged.push(item));
        tagged.sort_unstable();
        found.retain(|item| item.is_multiple_of(7));
        assert_eq!(tagged, found);
    }
}

#[test]
fn a_search_tests_few_boxes_in_whatever_order_they_came() {
    let tile = |index: i32| {
        let center =
            Vector::new(Real::from_int(index % 64), Real::ZERO, Real::from_int(index / 64));
        Bounds::around(center, Vector::splat(Real::ONE.half()))
    };
    // Strides that are prime to the count visit every tile: in rows, in streaks, and scattered.
    for stride in [1, 65, 1567] {
        let (mut tree, tests) = (Tree::default(), Cell::new(0));
        (0..4096).for_each(|index| tree.insert(tile(index * stride % 4096), index));
        for probe in (0..4096).map(|index| tile(index).expand(-Real::ONE / 4)) {
            let test = |bounds: &Bounds| {
                tests.set(tests.get() + 1);
                bounds.overlaps(&probe)
            };
            tree.search(Tags::ALL, &test, &mut |_| {});
        }
        // A perfect tree has a little over three levels of full nodes.
        assert!(
            tests.get() / 4096 < 4 * MAX_ENTRIES,
            "{} at a stride of {stride}",
            tests.get() / 4096
        );
    }
}

#[test]
fn a_search_tests_no_box_under_a_node_without_its_tags() {
    let (mut tree, tests) = (Tree::default(), Cell::new(0));
    let count_tests = |tree: &Tree<usize>| {
        let test = |_: &Bounds| {
            tests.set(tests.get() + 1);
            true
        };
        tree.search(Tags([2, 1, 1]), &test, &mut |_| {});
        tests.take()
    };
    (0..1000).for_each(|index| tree.insert(Bounds::POINT, 7 * index + 1));
    assert_eq!(count_tests(&tree), 0);
    tree.insert(Bounds::POINT, 7);
    assert!((1..100).contains(&count_tests(&tree)));
    tree.remove(&Bounds::POINT, 7);
    assert_eq!(count_tests(&tree), 0);
}
