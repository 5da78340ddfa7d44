// Box2D: stacks of boxes, under a rain of balls and fast bullets.
/* lint-flags: -isystem build/sources/box2d/include */
#include <box2d/box2d.h>

#include <cstdio>
#include <cstdlib>

namespace
{

b2Body *add_body(b2World &world, const b2Shape &shape, float x, float y)
{
    b2BodyDef definition;

    definition.type = b2_dynamicBody;
    definition.position.Set(x, y);

    b2Body *body = world.CreateBody(&definition);

    body->CreateFixture(&shape, 5);
    return body;
}

void add_pyramid(b2World &world, float left, int rows)
{
    b2PolygonShape box;

    box.SetAsBox(0.5F, 0.5F);
    for (int row = 0; row < rows; row++)
        for (int column = row; column < rows; column++)
            add_body(world, box, left + 1.125F * float(column) - 0.5625F * float(row),
                     0.75F + 1.25F * float(row));
}

} // namespace

extern "C" int main(int, char **argv)
{
    b2World world(b2Vec2(0, -10));
    b2BodyDef fixed;
    b2EdgeShape ground;
    b2CircleShape ball;
    int steps = std::atoi(argv[1]);

    ground.SetTwoSided(b2Vec2(-200, 0), b2Vec2(200, 0));
    world.CreateBody(&fixed)->CreateFixture(&ground, 0);
    add_pyramid(world, -25, 20);
    add_pyramid(world, 5, 20);
    ball.m_radius = 0.4F;
    for (int step = 0; step < steps; step++) {
        if (step % 4 == 0) {
            b2Body *body = add_body(world, ball, float(step * 7 % 50 - 25), 30);

            body->SetBullet(step % 40 == 0);
            body->SetLinearVelocity(b2Vec2(0, body->IsBullet() ? -100.0F : -5.0F));
        }
        world.Step(1.0F / 60, 8, 3);
    }
    std::printf("%d bodies\n", world.GetBodyCount());
    return 0;
}
