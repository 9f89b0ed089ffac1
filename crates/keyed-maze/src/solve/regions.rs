//! Connected components, in one sweep.

/// The components of a graph whose nodes are numbered from 0.
pub(super) struct Regions {
    /// The region of each node. Regions are numbered in the order of their first nodes.
    pub(super) of: Vec<u32>,
    pub(super) count: usize,
}

/// The node that a sweep has come to.
pub(super) struct Joiner<'r> {
    parents: &'r mut [u32],
    root: u32,
}

impl Joiner<'_> {
    /// Puts the node in one region with an earlier node.
    #[inline(always)]
    pub(super) fn join(&mut self, earlier: u32) {
        let mut root = self.parents[earlier as usize];
        while self.parents[root as usize] != root {
            let grandparent = self.parents[self.parents[root as usize] as usize];
            self.parents[root as usize] = grandparent;
            root = grandparent;
        }
        self.parents[root.max(self.root) as usize] = root.min(self.root);
        self.root = root.min(self.root);
    }
}

impl Regions {
    /// Calls `link` for each node in turn, to join it to its earlier neighbours.
    #[inline(always)]
    pub(super) fn sweep(nodes: usize, mut link: impl FnMut(u32, &mut Joiner)) -> Self {
        // A union-find forest in which a parent always comes before its child.
        let mut parents: Vec<u32> = (0..nodes as u32).collect();
        for node in 0..nodes as u32 {
            let mut joiner = Joiner { parents: &mut parents, root: node };
            link(node, &mut joiner);
            parents[node as usize] = joiner.root;
        }
        let mut count = 0;
        for node in 0..nodes {
            let parent = parents[node] as usize;
            parents[node] = std::hint::select_unpredictable(parent == node, count, parents[parent]);
            count += u32::from(parent == node);
        }
        Self { of: parents, count: count as usize }
    }
}
