// Has each named provider hold two turns with a tool call, and ask for structured output. Prints what each one got.
//
//   node frameworks.mjs URL KEY MODEL PROVIDER...
import dns from "node:dns";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// ES modules ignore NODE_PATH, which is where the packages are installed.
const load = (name) => import(pathToFileURL(createRequire(import.meta.url).resolve(name)));
const [url, apiKey, model, ...names] = process.argv.slice(2);
const { z } = await load("zod");

// The gateway is at an address, so a provider that looks up a name has missed its setting. It must not get out.
dns.lookup = (host) => {
  throw new Error(`a provider tried to reach ${host}`);
};
// LangChain's AWS provider takes a plain HTTP endpoint only from here.
process.env.AWS_ENDPOINT_URL_BEDROCK_RUNTIME = url;
process.env.AWS_BEARER_TOKEN_BEDROCK = apiKey;

const question = "Get weather Quito.";
const followUp = "Thank you.";
const input = z.object({ place: z.string() });
const forecast = ({ place }) => `fog in ${place}`;
// Bounds are legal for every vendor's API, and several models refuse them.
const answer = z.object({ place: z.string().min(1), stars: z.number().int().min(0).max(5) });

async function vercel(model, providerOptions) {
  const { generateText, streamText, stepCountIs, tool, Output } = await load("ai");
  const common = { model, providerOptions, maxRetries: 0 };
  const tools = { weather: tool({ description: "The weather at a place.", inputSchema: input, execute: forecast }) };
  const messages = [{ role: "user", content: question }];
  const first = await generateText({ ...common, tools, messages, stopWhen: stepCountIs(3) });
  messages.push(...first.responseMessages, { role: "user", content: followUp });
  const second = streamText({ ...common, tools, messages });
  const { output } = await generateText({ ...common, prompt: "Rate a place.", output: Output.object({ schema: answer }) });
  return { first: first.text, second: await second.text, output };
}

async function langchain(model) {
  const { tool } = await load("@langchain/core/tools");
  const weather = tool(forecast, { name: "weather", description: "The weather at a place.", schema: input });
  const agent = model.bindTools([weather]);
  const messages = [{ role: "user", content: question }];
  const call = await agent.invoke(messages);
  messages.push(call, await weather.invoke(call.tool_calls[0]));
  const first = await agent.invoke(messages);
  messages.push(first, { role: "user", content: followUp });
  let second = "";
  for await (const chunk of await agent.stream(messages)) second += chunk.text;
  return { first: first.text, second, output: await model.withStructuredOutput(answer).invoke("Rate a place.") };
}

const openai = async () => (await load("@ai-sdk/openai")).createOpenAI({ baseURL: `${url}/v1`, apiKey });
const providers = {
  "vercel-responses": async () => vercel((await openai())(model), { openai: { store: false } }),
  "vercel-chat": async () => vercel((await openai()).chat(model)),
  "vercel-anthropic": async () => vercel((await load("@ai-sdk/anthropic")).createAnthropic({ baseURL: `${url}/v1`, apiKey })(model)),
  "vercel-bedrock": async () =>
    vercel((await load("@ai-sdk/amazon-bedrock")).createAmazonBedrock({ baseURL: url, apiKey, region: "us-east-1" })(model)),
  "langchain-openai": async () =>
    langchain(new (await load("@langchain/openai")).ChatOpenAI({ model, apiKey, maxRetries: 0, configuration: { baseURL: `${url}/v1` } })),
  "langchain-anthropic": async () =>
    langchain(new (await load("@langchain/anthropic")).ChatAnthropic({ model, apiKey, maxRetries: 0, anthropicApiUrl: url })),
  "langchain-aws": async () =>
    langchain(new (await load("@langchain/aws")).ChatBedrockConverse({
      model, maxRetries: 0, region: "us-east-1",
      // LangChain knows by name which models can be made to call a tool, and an alias is not among them.
      supportsToolChoiceValues: ["auto", "any", "tool"],
    })),
};

globalThis.AI_SDK_LOG_WARNINGS = false;
const results = {};
for (const name of names) results[name] = await providers[name]().catch((error) => ({ error: `${error.stack}` }));
process.stdout.write(JSON.stringify(results), () => process.exit());
