// Sends one command through the AWS SDK, configured by the environment alone, and prints what the SDK made of it.
//
//   node awssdk.cjs Converse '{"modelId": ...}'
const sdk = require("@aws-sdk/client-bedrock-runtime");

const decode = (bytes) => JSON.parse(Buffer.from(bytes).toString());

async function main(command, input) {
  const counted = input.input?.invokeModel;
  if (counted) counted.body = Buffer.from(JSON.stringify(counted.body));
  if (input.body) input.body = JSON.stringify(input.body);

  const client = new sdk.BedrockRuntimeClient({ maxAttempts: 1 });
  const result = { handler: client.config.requestHandler.metadata.handlerProtocol, events: [] };
  try {
    const { body, stream, ...output } = await client.send(new sdk[`${command}Command`](input));
    result.output = output;
    if (body instanceof Uint8Array) output.body = decode(body);
    else for await (const event of stream ?? body ?? []) result.events.push(event.chunk ? decode(event.chunk.bytes) : event);
  } catch (error) {
    const type = sdk[error.name];
    result.error = { name: error.name, message: error.message, typed: !!type && error instanceof type, ...error.$metadata };
  }
  client.destroy();
  console.log(JSON.stringify(result));
}

main(process.argv[2], JSON.parse(process.argv[3]));
