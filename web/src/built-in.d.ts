// bundle.js fills these in.

declare const WORKER_SOURCE: string;
declare const RULE_FILE_CALLS: { name: string; usage: string; meaning: string }[];
