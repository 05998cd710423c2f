import type {CleanupOptions} from '../analysis/cleanup.js';
import {storeOf} from '../analysis/lookup.js';
import type {Environment} from '../config/files/locate.js';
import {secretsIn} from '../config/secrets.js';
import {secretHider} from '../model/secrets.js';
import type {Snapshot} from '../store/snapshot.js';
import {toJson} from '../util/quoting.js';
import {parseRecord} from '../util/values.js';
import {refusal, type Call, type Executor} from './context.js';
import {runOpenclaw, type Launch} from './openclaw-process.js';
import type {Rpc} from './session/action.js';
import {requireNoRedirection, requireOwningGateway} from './target-guards.js';

/** The process gets this many times the gateway's own time limit, since it is slow to start. */
const startUpAllowance = 3;

export class OpenclawExecutor implements Executor {
	constructor(
		private readonly program: string,
		private readonly env: Environment,
		private readonly timeLimit: number,
	) {}

	requireGateway(snapshot: Snapshot): number {
		requireNoRedirection(snapshot);
		return requireOwningGateway(snapshot);
	}

	gatewayCall(snapshot: Snapshot, {method, params}: Rpc): Call {
		const port = this.requireGateway(snapshot);
		const words = [
			'gateway',
			'call',
			method,
			'--params',
			toJson(params),
			'--json',
			'--timeout',
			String(this.timeLimit),
		];
		return this.#call(snapshot, words, port);
	}

	cleanupCall(snapshot: Snapshot, agentId: string, {fixDmScope, fixMissing, activeKey}: CleanupOptions): Call {
		requireNoRedirection(snapshot);
		const port = snapshot.gateway.state === 'up' ? requireOwningGateway(snapshot) : undefined;
		// Without `--store`, openclaw first tries whichever gateway the config names, which for a copy is the original's.
		const store = port ? [] : ['--store', storeOf(snapshot, agentId)?.live?.path ?? ''];
		const agent = port || snapshot.release.rules.storeFlagTakesAgent ? ['--agent', agentId] : [];
		const options = [
			fixDmScope && '--fix-dm-scope',
			fixMissing && '--fix-missing',
			activeKey && `--active-key=${activeKey}`,
		];
		const words = [
			'sessions',
			'cleanup',
			'--enforce',
			...store,
			...agent,
			...options.filter(word => typeof word === 'string'),
			'--json',
		];
		return this.#call(snapshot, words, port);
	}

	cleanupOptions({gateway, release, config}: Snapshot, agentId: string, options: CleanupOptions): CleanupOptions {
		const isTakenForDefault =
			gateway.state !== 'up' && !release.rules.storeFlagTakesAgent && agentId !== config.router().owner.agentId;
		return isTakenForDefault ? {...options, fixDmScope: false} : options;
	}

	/** Another release's command can migrate the store past what its own gateway accepts. */
	async checkVersion(snapshot: Snapshot, signal?: AbortSignal): Promise<void> {
		const {version, source} = snapshot.release;
		if (source === 'assumed')
			throw refusal('release-mismatch', 'the store does not name its release, so no openclaw can be matched to it.');
		const found = /\d{4}\.\d+\.\d+\S*/.exec(await runOpenclaw(this.#launch(snapshot), ['--version'], signal))?.[0];
		if (found !== version) {
			throw refusal(
				'release-mismatch',
				`"${this.program}" is release ${found ?? 'unknown'}, but the store is ${version}. Another release can break it. Pass the right one with --openclaw-bin FILE.`,
			);
		}
	}

	#call(snapshot: Snapshot, words: readonly string[], port?: number): Call {
		const launch = this.#launch(snapshot, port);
		return {
			words: [this.program, ...words],
			hide: launch.hide,
			run: async signal => parseRecord(await runOpenclaw(launch, words, signal)),
		};
	}

	#launch({location, config}: Snapshot, port?: number): Launch {
		return {
			program: this.program,
			timeLimit: this.timeLimit * startUpAllowance,
			hide: secretHider(secretsIn(config)),
			env: {
				...this.env,
				OPENCLAW_STATE_DIR: location.stateDir,
				OPENCLAW_CONFIG_PATH: location.configPath,
				...(location.profile && {OPENCLAW_PROFILE: location.profile}),
				...(port && {OPENCLAW_GATEWAY_PORT: String(port)}),
			},
		};
	}
}
