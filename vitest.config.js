import {defineConfig} from 'vitest/config';

const project = (name, options) => ({
	test: {name, setupFiles: ['test/support/setup.js'], testTimeout: 60_000, ...options},
});

export default defineConfig({
	test: {
		projects: [
			project('unit', {include: ['test/**/*.test.js'], exclude: ['test/{gateway,recordings,install}/**']}),
			project('recordings', {include: ['test/recordings/*.test.js']}),
			project('install', {include: ['test/install/*.test.js'], testTimeout: 900_000, hookTimeout: 900_000}),
			// Its files share a network namespace and use the same ports.
			project('gateway', {
				include: ['test/gateway/*.test.js'],
				fileParallelism: false,
				testTimeout: 300_000,
				hookTimeout: 600_000,
			}),
		],
	},
});
