import {readdirSync, readFileSync, statSync} from 'node:fs';
import path from 'node:path';
import {parse} from 'dotenv';
import type {Environment, Location} from './locate.js';

/** Strongest first. */
export function dotenvFiles({dotenvDir, home, isDefault}: Location): string[] {
	const serviceFile = path.join(home, '.config', 'openclaw', 'gateway.env');
	return [path.join(dotenvDir, '.env'), ...(isDefault ? [serviceFile] : [])];
}

/** Where a service manager keeps the gateway's environment: one file under systemd, and a folder under launchd. */
export function serviceFiles({stateDir}: Location): string[] {
	const folder = path.join(stateDir, 'service-env');
	const names = statSync(folder, {throwIfNoEntry: false})?.isDirectory() ? readdirSync(folder).sort() : [];
	// A node host on the same machine has a file of its own there.
	const launchd = names.filter(name => name.endsWith('.env') && !name.endsWith('.node.env'));
	return [path.join(stateDir, 'gateway.systemd.env'), ...launchd.map(name => path.join(folder, name))];
}

/** Both service managers quote as a shell does, which dotenv misreads. 2026.7 writes systemd's values bare. */
export function parseServiceFile(text: string): Environment {
	const assignments = text.matchAll(
		/^[ \t]*(?:export[ \t]+)?(\w+)=((?:'[^']*'|"(?:\\.|[^"\\])*"|\\')+(?=[ \t\r]*$)|.*)/gm,
	);
	const unquoted = (value: string) =>
		/^["']/.test(value)
			? value.replaceAll(
					/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g,
					(_, single?: string, double?: string, escaped?: string) =>
						single ?? escaped ?? double?.replaceAll(/\\([\\"`$])/g, '$1') ?? '',
				)
			: value.trim();
	return Object.fromEntries([...assignments].map(([, name = '', value = '']) => [name, unquoted(value)]));
}

/** The variables of the files that exist, the earlier file winning. */
export function readVariables(files: readonly string[], read: (text: string) => Environment = parse): Environment {
	const loaded = files
		.filter(file => statSync(file, {throwIfNoEntry: false})?.isFile())
		.map(file => read(readFileSync(file, 'utf8')));
	return loaded.reduce<Environment>((stronger, weaker) => ({...weaker, ...stronger}), {});
}
