/** The labels of each control, by the root of its tree. */
type LabelIndex = Map<Node, Map<Element | null, HTMLLabelElement[]>>;

/** The state of one name computation. `referenced` is true inside the target of an aria-labelledby. */
type Naming = { named?: Element; labelIndex: LabelIndex; referenced: boolean; withHidden: boolean; depth: number };
