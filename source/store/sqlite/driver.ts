import {createRequire} from 'node:module';
import type Sqlite from 'better-sqlite3';
import {Failure, messageOf} from '../../util/failure.js';

export type Connection = Sqlite.Database;

const require = createRequire(import.meta.url);
let Database: typeof Sqlite | undefined;

function load(): typeof Sqlite {
	try {
		const {version} = require('better-sqlite3/package.json') as {version: string};
		// That pairing crashes the process instead of throwing.
		if (Number.parseInt(version, 10) >= 13 && Number.parseInt(process.versions.node, 10) < 22) {
			throw new Error(`version ${version} needs Node 22 or later`);
		}
		// The addon reads this once, as it loads. URIs are the only way to open a file as immutable.
		process.env.SQLITE_USE_URI = '1';
		const loaded = require('better-sqlite3') as typeof Sqlite;
		new loaded(':memory:').close();
		return loaded;
	} catch (error) {
		throw new Failure(
			'sqlite-binding',
			`The SQLite binding (better-sqlite3) did not load on Node ${process.versions.node}: ${messageOf(error).split('\n')[0] ?? ''}\n` +
				'Install clawloupe again with this Node, allowing its build script: npm install --global --allow-scripts=better-sqlite3 <tarball>\n' +
				'In a checkout, run: npm ci',
		);
	} finally {
		delete process.env.SQLITE_USE_URI;
	}
}

export function connect(name: string, options?: Sqlite.Options): Connection {
	Database ??= load();
	return new Database(name, options);
}
