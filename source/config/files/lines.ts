import path from 'node:path';
import {parse, type ValueNode} from '@humanwhocodes/momoa';
import type {ConfigPath} from '../../model/settings.js';
import type {ConfigFiles, Origin} from './includes.js';

function originOf({tree, origins}: ConfigFiles, place: ConfigPath): Origin | undefined {
	let node: unknown = tree;
	let origin: Origin | undefined;
	for (const key of place) {
		if (typeof node !== 'object' || node === null) break;
		origin = origins.get(node)?.get(key) ?? origin;
		node = Reflect.get(node, key);
	}
	return origin;
}

function childOf(node: ValueNode, key: string) {
	if (node.type === 'Array') return node.elements[Number(key)];
	if (node.type !== 'Object') return undefined;
	return node.members.findLast(({name}) => (name.type === 'String' ? name.value : name.name) === key);
}

/** Names the `file:line` on which a config path is written, or its nearest written parent. Parses on first use. */
export function lineFinder(files: ConfigFiles): (place: ConfigPath) => string | undefined {
	const documents = new Map<string, ValueNode>();
	const folder = path.dirname(files.paths[0] ?? '');
	return place => {
		const origin = originOf(files, place);
		if (!origin) return undefined;
		let node = documents.get(origin.file) ?? parse(files.texts.get(origin.file) ?? '', {mode: 'json5'}).body;
		documents.set(origin.file, node);
		let {line} = node.loc.start;
		for (const key of origin.path) {
			const child = childOf(node, key);
			if (!child) break;
			line = child.loc.start.line;
			node = child.value;
		}
		return `${path.relative(folder, origin.file)}:${line}`;
	};
}
