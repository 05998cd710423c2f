import {judgeConfig, reviseConfig, type Config, type ConfigSource} from '../../config/config.js';
import {applyEdits, type Edit} from '../../config/edits.js';
import type {Environment, Location} from '../../config/files/locate.js';
import {readConfigSource} from '../../config/files/read.js';
import {isRejected, judgeLastGood, lastGoodPath} from '../../config/last-good.js';
import {newestRules, type Rules} from '../../model/releases.js';
import {fingerprintOf} from '../files/file-system.js';

type Configs = {readonly config: Config; readonly savedConfig: Config; readonly rejectedConfig?: Config};

/** Follows the config's files, and picks the config that is in force. */
export class ConfigWatch {
	#file: Config;
	/** When the gateway that runs on this config started, if one does. */
	#runningSince?: number;
	/** Read only while it is needed. */
	#lastGood?: ConfigSource;
	#awaitsImport = false;
	#fingerprint: string;
	#configs: Configs;

	constructor(
		private readonly location: Location,
		private readonly env: Environment,
		private readonly edits: readonly Edit[],
	) {
		this.#file = judgeConfig(readConfigSource(location, env), newestRules);
		// A what-if that does not fit is a mistake now. If the file changes under it later, the config is merely invalid.
		applyEdits(this.#file.written, edits);
		this.#configs = this.#choose();
		this.#fingerprint = this.#currentFingerprint();
	}

	/** As it is on disk, in force or not. */
	get file(): Config {
		return this.#file;
	}

	get configs(): Configs {
		return this.#configs;
	}

	/** Whether a file has changed. */
	poll(): boolean {
		const fingerprint = this.#currentFingerprint();
		if (fingerprint === this.#fingerprint) return false;
		this.#fingerprint = fingerprint;
		this.#file = judgeConfig(readConfigSource(this.location, this.env), this.#file.rules);
		this.#lastGood = undefined;
		this.#configs = this.#choose();
		return true;
	}

	/** `runningSince` is set if a gateway of that release runs on this config. `awaitsImport`: its start would stop at the stores. */
	judge(rules: Rules, runningSince: number | undefined, awaitsImport: boolean): void {
		const isSameRelease = rules === this.#file.rules;
		if (isSameRelease && runningSince === this.#runningSince && awaitsImport === this.#awaitsImport) return;
		this.#runningSince = runningSince;
		this.#awaitsImport = awaitsImport;
		if (!isSameRelease) this.#file = judgeConfig(this.#file.source, rules);
		if (!isSameRelease || isRejected(this.#file)) this.#configs = this.#choose();
	}

	#currentFingerprint(): string {
		return [...this.#file.source.paths, ...(this.#lastGood?.paths ?? [])].map(fingerprintOf).join();
	}

	#choose(): Configs {
		const file = this.#file;
		const judged = reviseConfig(file, this.edits);
		const revised: Config =
			this.#awaitsImport && judged.startup === 'migrates' ? {...judged, startup: 'unknown'} : judged;
		const since = isRejected(file) ? this.#runningSince : undefined;
		const copy = {...this.location, configPath: lastGoodPath(this.location)};
		const lastGood =
			since !== undefined && judgeLastGood((this.#lastGood ??= readConfigSource(copy, this.env)), file.rules, since);
		if (!lastGood) return {config: revised, savedConfig: this.edits.length > 0 ? file : revised};
		// A what-if that mends the file asks about the file.
		if (!isRejected(revised)) return {config: revised, savedConfig: lastGood};
		return {config: reviseConfig(lastGood, this.edits), savedConfig: lastGood, rejectedConfig: revised};
	}
}
