/** Selectors (`shown`, `present`) and patterns (`scripts`) to test, and the size from which a page is content. */
type WallProbes = { shown: string[]; present: string[]; scripts: string[]; textLimit: number; elementLimit: number };
