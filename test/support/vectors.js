import {readFileSync} from 'node:fs';
import {gunzipSync} from 'node:zlib';

export const jsonLines = text =>
	text
		.trim()
		.split('\n')
		.map(line => JSON.parse(line));

/** Inputs with the answers that OpenClaw's own code gave for them. */
export const vectors = name =>
	jsonLines(gunzipSync(readFileSync(new URL(`../vectors/${name}.jsonl.gz`, import.meta.url))).toString());
