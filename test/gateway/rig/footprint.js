import {readdirSync, readFileSync} from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';

function tablesOf(file) {
	const database = new Database(file, {readonly: true});
	const names = database.prepare(`SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '%VIRTUAL%'`);
	const tables = names
		.pluck()
		.all()
		.map(name => [name, JSON.stringify(database.prepare(`SELECT * FROM "${name}"`).all())]);
	database.close();
	return tables;
}

/** The content of every table and every other file of a state directory, by name. */
export function contentsOf(stateDir) {
	const files = readdirSync(stateDir, {recursive: true, withFileTypes: true})
		.filter(entry => entry.isFile())
		.map(entry => path.relative(stateDir, path.join(entry.parentPath, entry.name)))
		.filter(name => !/^(tmp|cache)\/|-(wal|shm|journal)$|lock/.test(name));
	return new Map(
		files.flatMap(name => {
			const file = path.join(stateDir, name);
			return name.endsWith('.sqlite')
				? tablesOf(file).map(([table, rows]) => [`${name} ${table}`, rows])
				: [[name, readFileSync(file, 'latin1')]];
		}),
	);
}

export const changedBetween = (before, after) => [...after.keys()].filter(name => before.get(name) !== after.get(name));
