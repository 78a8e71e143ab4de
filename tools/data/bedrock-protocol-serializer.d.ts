// bedrock-protocol declares no types for its serializer.
declare module 'bedrock-protocol/src/transforms/serializer' {
  export function createSerializer(version: string): any;
  export function createDeserializer(version: string): any;
}
