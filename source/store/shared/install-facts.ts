import {newestRules, rulesFor} from '../../model/releases.js';
import {Failure, optional} from '../../util/failure.js';
import {asNumber, asRecord, asText, parseRecord} from '../../util/values.js';
import {fromTable} from '../problems.js';
import type {ReadOnlyDatabase} from '../sqlite/database.js';

/** What the shared database says about the install and its last start. */
export type InstallFacts = {
	readonly startedBy: string | undefined;
	/** The schema is newer than that of `startedBy`: a later release ran its doctor, or failed to start. */
	readonly isMigratedSince: boolean;
	readonly createdBy: string | undefined;
	readonly lastBootAt: number | undefined;
	readonly bootId: string | undefined;
	readonly bootPid: number | undefined;
	readonly registry: ReadonlyArray<{readonly agentId: string; readonly path: string}>;
};

/** A running gateway renews its lease all the time. */
export type Lease = {readonly expiresAt: number; readonly host?: string};

export const unknownInstall: InstallFacts = {
	startedBy: undefined,
	isMigratedSince: false,
	createdBy: undefined,
	lastBootAt: undefined,
	bootId: undefined,
	bootPid: undefined,
	registry: [],
};

/** Every answer names the release and the gateway's state, so a `fault` in a table behind those concerns them all. */
export function readInstall(database: ReadOnlyDatabase): {facts: InstallFacts; lease?: Lease; fault?: Failure} {
	let fault: Failure | undefined;
	function rowsOf<Row>(table: string, columns: string, clause?: string): Row[] {
		const rows = fromTable(() => database.rowsFrom<Row>(table, columns, clause));
		if (rows instanceof Failure) fault ??= rows;
		return optional(rows) ?? [];
	}

	const versions = rowsOf<{key: string; version: unknown}>('schema_meta', 'meta_key AS key, app_version AS version');
	const versionIn = (key: string) =>
		asText(versions.find(row => row.key === key)?.version)
			?.split('\n')[0]
			?.trim();
	// A second start that failed beside a running gateway is recorded too, as completed.
	const bootColumns = database.columnsOf('gateway_boot_lifecycle');
	const [boot] = rowsOf<{at: unknown; id?: unknown; pid?: unknown}>(
		'gateway_boot_lifecycle',
		`max(started_at_ms) AS at${bootColumns.includes('boot_id') ? ', boot_id AS id, pid' : ''}`,
		bootColumns.includes('completed_at_ms') ? 'WHERE completed_at_ms IS NULL' : '',
	);
	const [lease] = rowsOf<{expiresAt: number; payload: string | null}>(
		'state_leases',
		'expires_at AS expiresAt, payload_json AS payload',
		`WHERE scope = 'gateway-owner'`,
	);
	const startedBy = versionIn('startup-migrations');
	const started = rulesFor(startedBy ?? newestRules.version);
	const facts: InstallFacts = {
		startedBy,
		isMigratedSince: started.knowsSessionKeys && Number(database.value('PRAGMA user_version')) > started.sharedSchema,
		createdBy: versionIn('primary'),
		lastBootAt: asNumber(boot?.at),
		bootId: asText(boot?.id),
		bootPid: asNumber(boot?.pid),
		registry: rowsOf('agent_databases', 'agent_id AS agentId, path'),
	};
	const host = asText(asRecord(parseRecord(lease?.payload).owner).host);
	return {facts, lease: lease && {expiresAt: lease.expiresAt, host}, fault};
}
